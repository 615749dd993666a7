/** Friend lists and presence, in a protocol of its own. It is not Nintendo's friends protocol. */
@NullMarked
package org.nexq.examples.friends;

import org.jspecify.annotations.NullMarked;
