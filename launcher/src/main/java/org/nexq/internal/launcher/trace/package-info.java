/**
 * {@code nexq trace}: reads the lanes from outside, pairs each call with its result, and decodes both with the plugins'
 * own records. It never speaks to the front.
 */
@NullMarked
package org.nexq.internal.launcher.trace;

import org.jspecify.annotations.NullMarked;
