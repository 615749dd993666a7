package org.nexq.internal.engine.call;

import org.jspecify.annotations.Nullable;

/** A front enforces a serial group only on its own node. These database locks enforce it across a cluster. */
final class GroupLocks {
    private GroupLocks() {}

    static void enter(PluginServices services, HandlerScope scope, @Nullable String group) {
        if (group != null && services.environment().config().cluster() != null) {
            scope.sql().lock("group:" + group);
        }
    }

    static void enterPartition(PluginServices services, HandlerScope scope, String group, long key) {
        if (services.environment().config().cluster() != null) {
            scope.sql().lockShared("group:" + group);
            scope.sql().lock("group:" + group + ":" + key);
        }
    }
}
