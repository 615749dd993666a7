/** A Super Mario Maker-style server. */
@NullMarked
package org.nexq.examples.supermariomaker;

import org.jspecify.annotations.NullMarked;
