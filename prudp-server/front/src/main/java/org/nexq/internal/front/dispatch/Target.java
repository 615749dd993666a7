package org.nexq.internal.front.dispatch;

import org.jspecify.annotations.Nullable;

/** Where a task runs. */
record Target(Pool pool, @Nullable SerialGroup group, boolean blocking) {}
