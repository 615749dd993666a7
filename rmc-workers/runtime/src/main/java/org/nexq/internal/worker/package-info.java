/** The worker process: one lane thread, the handler threads, and the way in and out of a pool. */
@NullMarked
package org.nexq.internal.worker;

import org.jspecify.annotations.NullMarked;
