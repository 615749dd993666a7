package org.nexq.internal.front;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.router.calls.JobTimes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * When the present period of each job began, kept in a file so that due times outlast the front. It is a properties
 * file from {@code [GAME/]PLUGIN/JOB} to epoch milliseconds, written off the front's thread and at most once a second.
 */
final class JobFile implements JobTimes, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobFile.class);

    private final Path file;
    private final Clock clock;
    private final Map<String, Long> startedMs = new ConcurrentHashMap<>();
    private final AtomicBoolean unsaved = new AtomicBoolean();

    JobFile(Path file, Clock clock) {
        this.file = file;
        this.clock = clock;
        try (Reader in = Files.newBufferedReader(file)) {
            Properties stored = new Properties();
            stored.load(in);
            stored.forEach((job, time) -> startedMs.put((String) job, Long.valueOf(((String) time).strip())));
        } catch (NoSuchFileException e) {
            LOG.debug("No job has been scheduled here before.");
        } catch (IOException | IllegalArgumentException e) {
            LOG.warn("Cannot read {}, so the periods of jobs count from now: {}", file, e.toString());
        }
    }

    /** A start that lies in the future, as after the clock was set back, counts as now. */
    @Override
    public long elapsedNs(String job) {
        long elapsedMs = clock.millis() - startedMs.getOrDefault(job, Long.MAX_VALUE);
        if (elapsedMs < 0) {
            started(job, 0);
        }
        return TimeUnit.MILLISECONDS.toNanos(Math.max(0, elapsedMs));
    }

    @Override
    public void started(String job, long agoNs) {
        startedMs.put(job, clock.millis() - TimeUnit.NANOSECONDS.toMillis(agoNs));
        if (unsaved.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(this::write);
        }
    }

    /** One game's jobs. */
    JobTimes of(String game) {
        String prefix = game.isEmpty() || game.equals(GameConfig.DEFAULT) ? "" : game + "/";
        return new JobTimes() {
            @Override
            public long elapsedNs(String job) {
                return JobFile.this.elapsedNs(prefix + job);
            }

            @Override
            public void started(String job, long agoNs) {
                JobFile.this.started(prefix + job, agoNs);
            }
        };
    }

    void save(EnvelopeWriter out) {
        out.list(
                List.copyOf(startedMs.entrySet()),
                (o, job) -> o.text(job.getKey()).number(job.getValue()));
    }

    void load(EnvelopeReader in) {
        startedMs.putAll(in.map(EnvelopeReader::number));
    }

    @Override
    public void close() {
        write();
    }

    private synchronized void write() {
        if (!unsaved.getAndSet(false)) {
            return;
        }
        Properties stored = new Properties();
        startedMs.forEach((job, time) -> stored.setProperty(job, time.toString()));
        try {
            StringWriter text = new StringWriter();
            stored.store(text, null);
            FileTrees.replace(file, text.toString());
        } catch (IOException e) {
            LOG.warn("Cannot write {}, so jobs may run early after a restart: {}", file, e.toString());
        }
    }
}
