/** What every NexQ process needs: its state directory, and a way to fail with a sentence and an exit code. */
@NullMarked
package org.nexq.internal.process;

import org.jspecify.annotations.NullMarked;
