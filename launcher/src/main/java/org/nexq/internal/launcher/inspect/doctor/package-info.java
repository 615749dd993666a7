/** {@code nexq doctor}: from the failures that the front has sampled to their causes. */
@NullMarked
package org.nexq.internal.launcher.inspect.doctor;

import org.jspecify.annotations.NullMarked;
