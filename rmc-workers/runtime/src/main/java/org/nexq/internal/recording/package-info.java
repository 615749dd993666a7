/** The file in which {@code nexq trace} saves a player's calls, and from which the test kit replays them. */
@NullMarked
package org.nexq.internal.recording;

import org.jspecify.annotations.NullMarked;
