package org.nexq.system.pool;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Setup;

/**
 * Handlers that answer with the call's id. Most note their start and end in a file of their worker's, which no kill
 * can take back.
 */
public class Witness implements Plugin {
    static final int PROTOCOL = 200;
    static final int SOLO_PROTOCOL = 201;

    static final int SLEEP = 1;
    static final int QUICK = 2;
    static final int BULK = 3;
    static final int HOLD = 4;
    static final int BURN = 5;
    static final int SERIAL_SLEEP = 6;
    static final int SERIAL_HOLD = 7;
    static final int QUICK_HOLD = 8;
    static final int LEAK = 9;
    static final int HOARD = 10;

    /** Relative to the server's working directory, as is the next. */
    static final String RECORDS = "runs";

    /** A file here that is named after a call ends its {@code HOLD}. */
    static final String RELEASES = "releases";

    /** While this file exists, the start hook throws the complaint. */
    static final String OBSTACLE = "obstacle";

    static final String COMPLAINT = "something is in the way";

    static final long STARTED = 1;
    static final long ENDED = 2;
    static final long INTERRUPTED = 3;
    static final int RECORD_BYTES = 3 * Long.BYTES;

    private static final byte[] MEBIBYTE = new byte[1 << 20];

    private OutputStream record;

    @Override
    public String name() {
        return "witness";
    }

    @Override
    public final void setup(Setup setup) {
        setup.onStart(() -> {
            if (Files.exists(Path.of(OBSTACLE))) {
                throw new IllegalStateException(COMPLAINT);
            }
            Path file = Files.createDirectories(Path.of(RECORDS))
                    .resolve(ProcessHandle.current().pid() + "." + name());
            record = new FileOutputStream(file.toFile(), true);
        });
        serve(setup);
    }

    void serve(Setup setup) {
        setup.serve(new Parallel(setup.push(Freight.class)));
        setup.serialGroup("witness").serve(new Serial());
    }

    final long sleep(long id, int ms) throws IOException, InterruptedException {
        note(id, STARTED);
        try {
            Thread.sleep(ms);
        } catch (InterruptedException e) {
            note(id, INTERRUPTED);
            throw e;
        }
        return note(id, ENDED);
    }

    /** Runs until the test releases it, whether it is interrupted or not. */
    final long hold(long id) throws IOException {
        note(id, STARTED);
        while (!Files.exists(Path.of(RELEASES, Long.toString(id)))) {
            LockSupport.parkNanos(5_000_000);
            if (Thread.interrupted()) {
                note(id, INTERRUPTED);
            }
        }
        return note(id, ENDED);
    }

    private long note(long id, long what) throws IOException {
        record.write(ByteBuffer.allocate(RECORD_BYTES)
                .putLong(id)
                .putLong(what)
                .putLong(System.nanoTime())
                .array());
        return id;
    }

    @Protocol(id = 202)
    public interface Freight {
        @Method(1)
        void carry(byte[] load);
    }

    @Protocol(id = PROTOCOL, name = "Witness")
    public final class Parallel {
        private final Push<Freight> freight;
        private final List<byte[]> hoard = new ArrayList<>();

        Parallel(Push<Freight> freight) {
            this.freight = freight;
        }

        @Method(SLEEP)
        public long sleep(long id, int ms) throws IOException, InterruptedException {
            return Witness.this.sleep(id, ms);
        }

        @Method(value = QUICK, nonBlocking = true)
        public long quick(long id) throws IOException {
            return note(note(id, STARTED), ENDED);
        }

        /** Gives the lane a mebibyte to carry, and the network nothing, since nobody has that pid. */
        @Method(BULK)
        public long bulk(long id) throws IOException {
            note(id, STARTED);
            freight.toPid(1).carry(MEBIBYTE);
            return note(id, ENDED);
        }

        @Method(HOLD)
        public long hold(long id) throws IOException {
            return Witness.this.hold(id);
        }

        @Method(value = QUICK_HOLD, nonBlocking = true)
        public long quickHold(long id) throws IOException {
            return Witness.this.hold(id);
        }

        @Method(LEAK)
        public void leak() {
            while (true) {
                hoard.add(MEBIBYTE.clone());
            }
        }

        @Method(HOARD)
        public long hoard(long id, int mebibytes) {
            while (hoard.size() < mebibytes) {
                hoard.add(MEBIBYTE.clone());
            }
            return id;
        }

        @Method(BURN)
        public long burn(long id, int ms) {
            var threads = ManagementFactory.getThreadMXBean();
            long untilNs = threads.getCurrentThreadCpuTime() + ms * 1_000_000L;
            while (threads.getCurrentThreadCpuTime() < untilNs) {
                Thread.onSpinWait();
            }
            return id;
        }
    }

    @Protocol(id = PROTOCOL, name = "Witness")
    public final class Serial {
        @Method(SERIAL_SLEEP)
        public long serialSleep(long id, int ms) throws IOException, InterruptedException {
            return sleep(id, ms);
        }

        @Method(SERIAL_HOLD)
        public long serialHold(long id) throws IOException {
            return hold(id);
        }
    }

    /** A second plugin, for a pool of its own. */
    public static final class Solo extends Witness {
        @Override
        public String name() {
            return "solo";
        }

        @Override
        void serve(Setup setup) {
            setup.serve(new Service());
        }

        @Protocol(id = SOLO_PROTOCOL, name = "Solo")
        public final class Service {
            @Method(SLEEP)
            public long sleep(long id, int ms) throws IOException, InterruptedException {
                return Solo.this.sleep(id, ms);
            }

            @Method(HOLD)
            public long hold(long id) throws IOException {
                return Solo.this.hold(id);
            }
        }
    }
}
