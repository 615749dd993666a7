package org.nexq.internal.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A program that the config names: by a path if it has a slash, and otherwise for the PATH to find. */
public final class Program {
    private final String command;
    private final String place;

    Program(Value.Text typed, Path directory) {
        command = typed.text().contains("/") ? directory.resolve(typed.text()).toString() : typed.text();
        place = typed.place();
    }

    /** Where it was typed, for a message. */
    public String place() {
        return place;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Program that && command.equals(that.command);
    }

    @Override
    public int hashCode() {
        return command.hashCode();
    }

    /** The command to run. */
    @Override
    public String toString() {
        return command;
    }
}
