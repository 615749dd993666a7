/** A Splatoon-style server. It has not met a console. */
@NullMarked
package org.nexq.examples.splatoon;

import org.jspecify.annotations.NullMarked;
