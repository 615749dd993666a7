package org.nexq.internal.control;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.envelope.Event;

/**
 * What a worker serves. The newest worker to become active decides its pool's routes.
 *
 * @param startedAtMs the process's start, counted from the machine's boot, which tells it from another with its pid in
 *     another namespace
 * @param generation raised by each reload; 0 beside a front that has no supervisor
 * @param standby gets no work until its generation is promoted
 * @param threads how many blocking handlers and events it can run at once
 */
public record Registration(
        int formatVersion,
        long pid,
        long startedAtMs,
        String pool,
        int generation,
        boolean standby,
        int threads,
        List<Routes> games) {

    /** How many calls to non-blocking handlers a worker may hold, besides one for each thread. */
    public static final int NON_BLOCKING_ROOM = 1024;

    public List<String> gameNames() {
        return games.stream().map(Routes::game).toList();
    }

    /** The number of slots in the worker's control page. */
    public int slots() {
        return threads + NON_BLOCKING_ROOM;
    }

    /**
     * The start of a process as {@link #startedAtMs} gives it, or 0 where the system does not tell. The JDK's start
     * time would not do: two JVMs disagree on it if the clock was set between their starts.
     */
    public static long startOf(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), StandardCharsets.ISO_8859_1);
            // After the command's name, the 20th field is the start, in hundredths of a second.
            return 10 * Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[19]);
        } catch (IOException e) {
            return 0;
        }
    }

    /** What the worker's plugins handle in one game. */
    public record Routes(
            String game, List<Method> methods, List<Listener> listeners, List<Job> jobs, List<Command> commands) {
        public static Routes none(String game) {
            return new Routes(game, List.of(), List.of(), List.of(), List.of());
        }
    }

    /** An operator's command. {@code usage} is what follows its name, as in {@code PID [--limit N]}. */
    public record Command(
            String plugin,
            String name,
            String usage,
            String help,
            @Nullable String serialGroup) {}

    /** An RMC method. Verbose RMC finds it by its two names. */
    public record Method(
            int protocol,
            int method,
            String protocolName,
            String methodName,
            String plugin,
            Set<Endpoint> endpoints,
            boolean oneWay,
            boolean nonBlocking,
            boolean holdsPushes,
            @Nullable String serialGroup,
            boolean sharesGroup) {}

    /** A plugin's wish for one type of event. */
    public record Listener(
            String plugin, Event.Type type, @Nullable String serialGroup) {}

    /** A job that is due {@code periodMs} after it was first registered, and that long after each later start. */
    public record Job(
            String plugin,
            String name,
            long periodMs,
            @Nullable String serialGroup) {}

    /**
     * The front's reply. The worker answers {@link ControlRequest.Attach}, and once that is accepted the socket carries
     * only doorbell bytes.
     */
    public record Accepted(String laneDirectory) {}
}
