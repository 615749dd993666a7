package org.nexq.internal.process;

import java.util.Objects;

/** The release of NexQ that this process runs. */
public final class Release {
    private Release() {}

    public static String version() {
        return Objects.requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unreleased");
    }
}
