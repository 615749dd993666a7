package org.nexq.internal.launcher.inspect.trace;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.log.Printable;
import org.nexq.internal.log.Secrets;

/** Where matches go: to standard output, and perhaps to a file. */
public final class Output {
    private static final int LINES_PER_FLUSH = 256;

    private final PrintWriter out =
            new PrintWriter(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);
    private final Function<Exchange, String> format;
    private final @Nullable CallSaver saver;
    private long lines;

    public Output(Decoder decoder, boolean json) {
        this(decoder, json, null);
    }

    Output(Decoder decoder, boolean json, @Nullable CallSaver saver) {
        format = json ? new JsonFormat(decoder) : new TextFormat(decoder);
        this.saver = saver;
    }

    /** Prints an exchange. Returns false once the reader of the output, such as {@code head}, has closed it. */
    public boolean add(Exchange exchange) {
        out.println(format.apply(exchange));
        if (saver != null) {
            saver.add(exchange);
        }
        return ++lines % LINES_PER_FLUSH != 0 || flush();
    }

    public boolean flush() {
        return !out.checkError() || saver != null;
    }

    public static void warn(String sentence) {
        System.err.println("nexq: " + Printable.of(Secrets.mask(sentence)));
    }
}
