package org.nexq.api;

/** A piece of work that may throw. */
@FunctionalInterface
public interface Task {
    /** Does the work. */
    void run() throws Exception;
}
