/** A Mario Kart 7-style server. It has not met a console. */
@NullMarked
package org.nexq.examples.mariokart7;

import org.jspecify.annotations.NullMarked;
