package org.nexq.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.LogConfig;
import org.nexq.internal.process.Failure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up this process's log. Code logs through SLF4J, and may pass players' text as it is. */
public final class Logging {

    private static final List<Consumer<String>> ERROR_LISTENERS = new CopyOnWriteArrayList<>();

    private static final ThreadLocal<String> GAME = ThreadLocal.withInitial(() -> "");

    private static volatile LineFormat format = new LineFormat("nexq", LogConfig.Format.TEXT);
    private static volatile Supplier<@Nullable Context> contexts = () -> null;
    private static volatile @Nullable LogFile file;

    /** Until {@link #setup}, each entry is written by the thread that logs it, which suits a short command. */
    private static volatile @Nullable LogQueue queue;

    /** What a thread is handling. The game and the method may be empty, and the pid is 0 unless a player caused it. */
    public record Context(String game, long pid, String method) {}

    private record Block(String lines) {
        @Override
        public String toString() {
            return "";
        }
    }

    private Logging() {}

    /** Names this process in its lines, applies the config's levels and format, and moves writing to a thread. */
    public static synchronized void setup(String process, Config config) {
        format = new LineFormat(process, config.log().format());
        setLevel(Logger.ROOT_LOGGER_NAME, config.log().level().name());
        config.log().levels().forEach((logger, level) -> setLevel(logger, level.name()));
        if (queue == null) {
            queue = new LogQueue(logback(), Logging::write);
            Runtime.getRuntime().addShutdownHook(new Thread(Logging::flush, "nexq-log-flush"));
        }
    }

    /**
     * Also writes to {@code log.file}, if it is set. A supervised process leaves that to its supervisor.
     *
     * @param shared whether other processes run from this config on their own; the file's name then gets the process's
     */
    public static void openFile(Config config, boolean shared) {
        Path path = config.log().file();
        LogFile earlier = file;
        if (path == null) {
            file = null;
        } else {
            String name = String.valueOf(path.getFileName());
            String own = name.replaceFirst("(?<=.)(\\.[^.]*)?$", "-" + format.process() + "$1");
            file = new LogFile(
                    shared ? path.resolveSibling(own) : path,
                    config.log(),
                    LoggerFactory.getLogger(Logging.class)::warn);
        }
        if (earlier != null) {
            earlier.stop();
        }
    }

    /** Passes on a line of a child process, and waits for it to be written. A stray print becomes a log line. */
    public static void relay(String process, String line) {
        if (LineFormat.isOwn(line)) {
            write(Printable.of(line) + "\n");
        } else if (!line.isBlank()) {
            write(new LineFormat(process, format.format())
                    .lines(LogEntry.of(Level.INFO, "console", line.replace("\t", "    "))));
        }
    }

    /**
     * Sets the level of a logger and of those under it.
     *
     * @param logger {@code root} for all
     * @param level a name in {@link LogConfig.Level}, in any letter case
     * @throws IllegalArgumentException if there is no such level
     */
    public static void setLevel(String logger, String level) {
        Level known = Level.toLevel(level, null);
        if (known == null) {
            throw new IllegalArgumentException("There is no log level " + level + ".");
        }
        logback().getLogger(logger).setLevel(known);
    }

    /** The supplier is asked on the thread that logs, and only when it logs. */
    public static void context(Supplier<@Nullable Context> supplier) {
        contexts = supplier;
    }

    /** Does work whose log lines and failures name a game. */
    public static <T> T about(GameConfig game, Supplier<T> work) {
        String before = GAME.get();
        GAME.set(game.name());
        try {
            return work.get();
        } catch (Failure e) {
            throw game.blame(e);
        } finally {
            GAME.set(before);
        }
    }

    /** Tells the listener, on the log's thread, one masked line for each error that is written. */
    public static void onError(Consumer<String> listener) {
        ERROR_LISTENERS.add(listener);
    }

    /** A last argument, with no {@code {}} of its own, whose lines go under the message: a thread dump, say. */
    public static Object block(String lines) {
        return new Block(lines);
    }

    /** Waits briefly for what has been logged to be written. An ordinary exit does so by itself; a halt does not. */
    public static void flush() {
        LogQueue current = queue;
        if (current != null) {
            current.flush(Duration.ofSeconds(2));
        }
    }

    static void append(ILoggingEvent event) {
        Object[] arguments = event.getArgumentArray();
        Object last = arguments == null || arguments.length == 0 ? null : arguments[arguments.length - 1];
        String[] name = event.getLoggerName().split(Pattern.quote(GameConfig.LOGGER_SUFFIX), 2);
        Context context = contexts.get();
        if (context == null && (name.length > 1 || !GAME.get().isEmpty())) {
            context = new Context(name.length > 1 ? name[1] : GAME.get(), 0, "");
        }
        LogEntry entry = new LogEntry(
                event.getTimeStamp(),
                event.getLevel(),
                name[0],
                context,
                String.valueOf(event.getFormattedMessage()),
                event.getThrowableProxy(),
                last instanceof Block block ? block.lines() : null,
                0);
        LogQueue current = queue;
        if (current == null) {
            write(entry);
        } else {
            current.add(entry, String.valueOf(event.getMessage()));
        }
    }

    private static void write(LogEntry entry) {
        write(format.lines(entry));
        if (entry.level().isGreaterOrEqual(Level.ERROR)) {
            String method = entry.context() == null ? "" : entry.context().method();
            String text = method.isEmpty() || entry.message().contains(method)
                    ? entry.summary()
                    : method + ": " + entry.summary();
            String game = entry.context() == null || entry.context().game().isEmpty()
                    ? ""
                    : entry.context().game() + ": ";
            ERROR_LISTENERS.forEach(listener -> listener.accept(Printable.of(LineFormat.clean(game + text))));
        }
    }

    private static void write(String lines) {
        LogFile copy = file;
        System.err.writeBytes(lines.getBytes(UTF_8));
        if (copy != null) {
            copy.doAppend(lines);
        }
        System.err.flush();
    }

    private static LoggerContext logback() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }
}
