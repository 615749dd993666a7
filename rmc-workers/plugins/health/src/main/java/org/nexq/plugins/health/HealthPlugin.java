package org.nexq.plugins.health;

import java.util.List;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.api.store.StoreException;

/** Answers a game that asks whether the server and its database are up. */
public final class HealthPlugin implements Plugin {
    /** The store keeps its own constraints, so a sanity check is a ping of it, and leaves nothing to fix. */
    @Protocol(id = 18)
    record Health(Context context) {
        @Method(value = 1, nonBlocking = true)
        boolean pingDaemon() {
            return true;
        }

        @Method(2)
        boolean pingDatabase() {
            try {
                context.atomically(
                        () -> context.sql().readOnly().query("SELECT 1").exists());
                return true;
            } catch (StoreException e) {
                return false;
            }
        }

        @Method(3)
        boolean runSanityCheck() {
            return pingDatabase();
        }

        @Method(4)
        boolean fixSanityErrors() {
            return pingDatabase();
        }
    }

    @Protocol(id = 19)
    record Monitoring() {
        @Method(value = 1, nonBlocking = true)
        boolean pingDaemon() {
            return true;
        }

        /** Players are not told of a cluster's nodes. */
        @Method(value = 2, nonBlocking = true)
        List<String> getClusterMembers() {
            return List.of();
        }
    }

    @Override
    public String name() {
        return "health";
    }

    @Override
    public void setup(Setup setup) {
        setup.serve(new Health(setup.context()));
        setup.serve(new Monitoring());
    }
}
