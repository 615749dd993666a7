package org.nexq.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Parameter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.recording.CallFile;
import org.nexq.internal.recording.ReplyIds;
import org.nexq.internal.recording.SavedCall;
import org.nexq.internal.reflect.DeclaredType;
import org.nexq.model.DecodeException;
import org.nexq.model.Encoding;
import org.nexq.model.NexException;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.model.ResultCode;

/**
 * Players' calls, as {@code nexq trace --save} wrote them. Replaying them turns a fault in production into a test that
 * fails until the fault is mended:
 *
 * <pre>{@code
 * Recording.read(Path.of("src/test/resources/empty-name.jsonl")).replay(server);
 * }</pre>
 */
public final class Recording {
    /** What the framework answers for a handler that threw. */
    private static final Set<ResultCode> FAULTS = Set.of(
            ResultCode.CORE_EXCEPTION,
            ResultCode.CORE_BUFFER_OVERFLOW,
            ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE);

    private final Path file;
    private final List<SavedCall> calls;

    private Recording(Path file, List<SavedCall> calls) {
        this.file = file;
        this.calls = calls;
    }

    /** The answer that one replayed call got. */
    public static final class Answer {
        private final String method;
        private final ResultCode result;
        private final @Nullable Reply reply;

        private Answer(String method, ResultCode result, @Nullable Reply reply) {
            this.method = method;
            this.result = result;
            this.reply = reply;
        }

        /** Returns the method's name as it was saved, such as {@code Greeter.Greet}. */
        public String method() {
            return method;
        }

        /** Returns {@link ResultCode#SUCCESS}, or the error that the call was answered with. */
        public ResultCode result() {
            return result;
        }

        /**
         * Returns the reply.
         *
         * @throws NexException if the answer was an error
         */
        public Reply reply() {
            if (reply == null) {
                throw new NexException(result);
            }
            return reply;
        }

        @Override
        public String toString() {
            return method + " -> " + (reply == null ? result : reply);
        }
    }

    /**
     * Reads a file.
     *
     * @throws IllegalArgumentException naming the line, if it is damaged or from a later version of NexQ
     */
    public static Recording read(Path file) {
        try {
            return new Recording(file, CallFile.read(file));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }

    /**
     * Makes the calls in order, each with its saved pid, endpoint and version, and returns their answers. A connection
     * is closed where the saved one was, or when its player goes on with another. If a reply has another id than the
     * saved one had, such as a new lobby's, later calls get the new id. The store and the clock are the test's to prepare.
     *
     * @throws NexException as soon as a handler throws anything but an error of its choice, with that as its cause
     * @throws IllegalArgumentException if the server lacks a method, or its game would read the bytes differently
     */
    public List<Answer> replay(TestServer server) {
        Map<Long, Integer> lastCalls = new HashMap<>();
        for (int i = 0; i < calls.size(); i++) {
            lastCalls.put(calls.get(i).connection(), i);
        }
        Map<Long, TestPlayer> players = new HashMap<>();
        Map<Long, Long> ids = new HashMap<>();
        List<Answer> answers = new ArrayList<>();
        for (SavedCall call : calls) {
            players.forEach((connection, other) -> {
                boolean movedOn = call.endpoint() != Endpoint.HPP
                        && other.pid() == Long.parseUnsignedLong(call.pid())
                        && lastCalls.getOrDefault(connection, 0) < answers.size();
                if ((movedOn || call.closed().contains(connection.toString())) && other.isConnected()) {
                    other.disconnect();
                }
            });
            TestPlayer player = call.endpoint() == Endpoint.HPP
                    ? connect(server, call)
                    : players.computeIfAbsent(call.connection(), unused -> connect(server, call));
            answers.add(answer(server, player, call, ids));
        }
        return List.copyOf(answers);
    }

    private static TestPlayer connect(TestServer server, SavedCall call) {
        return server.player(Long.parseUnsignedLong(call.pid()))
                .endpoint(call.endpoint())
                .minorVersion(call.minorVersion())
                .connect();
    }

    private Answer answer(TestServer server, TestPlayer player, SavedCall call, Map<Long, Long> ids) {
        ServedMethod route = server.running().host().route(call.protocol(), call.method());
        if (route == null) {
            throw new IllegalArgumentException(file + " calls " + call.name() + ", which no plugin of the TestServer"
                    + " serves; add its plugin, or delete its lines.");
        }
        Encoding encoding = player.encoding(call.protocol());
        if (!SavedCall.describe(encoding).equals(call.encoding())) {
            throw new IllegalArgumentException(file + " was saved with " + call.encoding() + ", and the TestServer has "
                    + SavedCall.describe(encoding) + "; give it the same game.");
        }
        try {
            byte[] body = player.callRaw(
                    call.protocol(),
                    call.method(),
                    withIds(route.signature(), HexFormat.of().parseHex(call.parameters()), encoding, ids));
            noteIds(route.signature(), call, body, encoding, ids);
            return new Answer(call.name(), ResultCode.SUCCESS, new Reply(route.signature(), body, encoding));
        } catch (NexException e) {
            if (FAULTS.contains(e.result()) && e.getCause() != null) {
                throw e;
            }
            return new Answer(call.name(), e.result(), null);
        }
    }

    /** Parameters that hold no replaced id keep their very bytes, also if they do not decode. */
    private static byte[] withIds(MethodSignature signature, byte[] saved, Encoding encoding, Map<Long, Long> ids) {
        if (ids.isEmpty()) {
            return saved;
        }
        try {
            NexReader in = new NexReader(saved, encoding);
            Object[] values = signature.parameters().read(in);
            Parameter[] declared = signature.source().getParameters();
            Object[] changed = new Object[values.length];
            Arrays.setAll(
                    changed, i -> ReplyIds.replace(declared[signature.supplied().size() + i], values[i], ids));
            NexWriter out = new NexWriter(encoding);
            signature.parameters().write(out, changed);
            return Arrays.equals(out.toByteArray(), signature.parameters().encode(values, encoding))
                    ? saved
                    : out.raw(in.raw(in.remaining())).toByteArray();
        } catch (DecodeException e) {
            return saved;
        }
    }

    /** The first reply to give an id decides what takes its place. */
    private static void noteIds(
            MethodSignature signature, SavedCall call, byte[] reply, Encoding encoding, Map<Long, Long> ids) {
        if (call.ids().isEmpty() || signature.returnsVoid()) {
            return;
        }
        List<Long> given = ReplyIds.of(
                DeclaredType.of(signature.source().getAnnotatedReturnType()),
                signature.result().decode(reply, encoding));
        for (int i = 0; i < given.size() && given.size() == call.ids().size(); i++) {
            long saved = Long.parseLong(call.ids().get(i));
            if (saved != 0) {
                ids.putIfAbsent(saved, given.get(i));
            }
        }
    }
}
