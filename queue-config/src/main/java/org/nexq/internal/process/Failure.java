package org.nexq.internal.process;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import org.jspecify.annotations.Nullable;

/**
 * A failure that an operator can mend. A command that ends with one prints its message, a whole sentence that names the
 * cause, and no stack trace.
 */
public class Failure extends RuntimeException {
    /** The exit code of a failure at run time. */
    public static final int RUNTIME = 1;

    /** The exit code of bad usage or a bad config. */
    public static final int USAGE = 2;

    private static final long serialVersionUID = 1;

    private final int exitCode;

    public Failure(int exitCode, String sentence, @Nullable Throwable cause) {
        super(sentence, cause);
        this.exitCode = exitCode;
    }

    public static Failure runtime(String sentence) {
        return new Failure(RUNTIME, sentence, null);
    }

    /** Makes "{@code what}: the cause's reason.", so {@code what} reads like "Cannot read /etc/nexq.yaml". */
    public static Failure runtime(String what, Throwable cause) {
        return new Failure(RUNTIME, join(what, cause), cause);
    }

    public static Failure usage(String sentence) {
        return new Failure(USAGE, sentence, null);
    }

    /** As {@link #runtime(String, Throwable)}, for a mistake in the command, the config or the plugins. */
    public static Failure usage(String what, Throwable cause) {
        return new Failure(USAGE, join(what, cause), cause);
    }

    public int exitCode() {
        return exitCode;
    }

    /** Returns the message, which a failure always has. */
    public String sentence() {
        return String.valueOf(getMessage());
    }

    private static String join(String what, Throwable cause) {
        String reason = reason(cause).strip().replaceAll("\\s*\\R\\s*", " ");
        return what + ": " + reason + (reason.endsWith(".") ? "" : ".");
    }

    /** The JDK's file exceptions carry their reason in their class, and only a path in their message. */
    private static String reason(Throwable cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (cause instanceof AccessDeniedException) {
            return "permission denied";
        } else if (cause instanceof NotDirectoryException || cause instanceof FileAlreadyExistsException) {
            return "a file is in the way (" + cause.getMessage() + ")";
        } else if (cause instanceof FileSystemException e && e.getReason() != null) {
            return e.getReason();
        }
        String message = cause.getMessage();
        boolean speaksForItself = cause instanceof IOException || cause instanceof Failure;
        return message != null && speaksForItself ? message : cause.toString();
    }
}
