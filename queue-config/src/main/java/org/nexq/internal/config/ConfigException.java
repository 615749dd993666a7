package org.nexq.internal.config;

import org.nexq.internal.process.Failure;

/** A mistake in the config or the accounts file: one sentence that says where it is, and in which key. */
public final class ConfigException extends Failure {
    private static final long serialVersionUID = 1;

    ConfigException(String place, String problem) {
        super(USAGE, place + ": " + problem + (problem.endsWith(".") || problem.endsWith("?") ? "" : "."), null);
    }
}
