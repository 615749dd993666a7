package org.nexq.internal.backup;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.process.Failure;

/** A backup that has been read through once, and found whole. */
final class BackupFile implements Closeable {
    final Manifest manifest;
    private final ZipFile zip;

    private BackupFile(Path file, ZipFile zip) throws IOException {
        this.zip = zip;
        if (zip.getEntry(Manifest.ENTRY) == null) {
            throw new ZipException("it has no " + Manifest.ENTRY);
        }
        verify(Manifest.ENTRY);
        var json = ControlProtocol.MAPPER.readTree(open(Manifest.ENTRY));
        if (!json.path("format").asText().equals(Manifest.FORMAT)) {
            throw new ZipException("its manifest is another program's");
        } else if (json.path("version").asInt() > Manifest.VERSION) {
            throw Failure.runtime(file + " is in a newer format; restore it with NexQ "
                    + json.path("nexq").asText() + " or later.");
        }
        manifest = ControlProtocol.MAPPER.treeToValue(json, Manifest.class);
        for (Manifest.Part part : manifest.parts()) {
            for (Manifest.Table table : part.tables()) {
                verify(table.entry());
            }
            if (part.files() != null) {
                verify(part.files().entry());
            }
        }
    }

    static BackupFile read(Path file) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw Failure.usage("Cannot read the backup " + file + ": "
                    + (Files.exists(file) ? "it is no readable file." : "no such file."));
        }
        ZipFile zip = null;
        try {
            zip = new ZipFile(file.toFile());
            return new BackupFile(file, zip);
        } catch (IOException | RuntimeException e) {
            if (zip != null) {
                zip.close();
            }
            throw e instanceof Failure failure
                    ? failure
                    : Failure.runtime(file + " is damaged, or is no NexQ backup", e);
        }
    }

    /** Whether a file is a NexQ backup, which a new one may replace. */
    static boolean isBackup(Path file) {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            ZipEntry entry = zip.getEntry(Manifest.ENTRY);
            return entry != null
                    && ControlProtocol.MAPPER
                            .readTree(zip.getInputStream(entry))
                            .path("format")
                            .asText()
                            .equals(Manifest.FORMAT);
        } catch (IOException e) {
            return false;
        }
    }

    InputStream open(String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new ZipException("it lacks " + name);
        }
        return zip.getInputStream(entry);
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    /** A {@link ZipFile} compares no checksums itself. */
    private void verify(String name) throws IOException {
        try (var in = new CheckedInputStream(open(name), new CRC32())) {
            in.transferTo(OutputStream.nullOutputStream());
            if (in.getChecksum().getValue() != zip.getEntry(name).getCrc()) {
                throw new ZipException("the checksum of " + name + " is wrong");
            }
        }
    }
}
