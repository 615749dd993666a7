/** {@code nexq decode}: from the packets of a capture to calls. */
@NullMarked
package org.nexq.internal.launcher.inspect.decode;

import org.jspecify.annotations.NullMarked;
