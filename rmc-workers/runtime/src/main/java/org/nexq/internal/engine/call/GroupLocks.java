package org.nexq.internal.engine.call;

import org.jspecify.annotations.Nullable;

/** A front keeps a serial group on its own node. These locks in the database keep it between the nodes of a cluster. */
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
