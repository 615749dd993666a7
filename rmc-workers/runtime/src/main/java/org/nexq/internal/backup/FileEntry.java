package org.nexq.internal.backup;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.nexq.api.store.FileStore;
import org.nexq.internal.files.FileBackend;
import org.nexq.internal.files.FileTable;
import org.nexq.internal.process.Failure;

/**
 * The archive's entry with a game's files. Each is its key with a 16-bit length, then its bytes with a 32-bit length,
 * both big-endian. They share an entry because a ZIP's directory is held in memory.
 */
final class FileEntry {
    private FileEntry() {}

    /** Returns how many it has written. */
    static long write(KeyList keys, FileBackend files, OutputStream entry, Consumer<String> onMissing)
            throws IOException, SQLException {
        DataOutputStream out = new DataOutputStream(entry);
        AtomicLong count = new AtomicLong();
        keys.forEach(key -> {
            Optional<byte[]> contents = read(files, key);
            if (contents.isEmpty()) {
                onMissing.accept(key);
                return;
            }
            out.writeUTF(key);
            out.writeInt(contents.get().length);
            out.write(contents.get());
            count.incrementAndGet();
        });
        return count.get();
    }

    static void restore(InputStream entry, long count, FileBackend files) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(entry));
        for (long i = 0; i < count; i++) {
            String key = in.readUTF();
            int size = in.readInt();
            if (!FileTable.isKey(key) || size < 0 || size > FileStore.MAX_SIZE) {
                throw new IOException("its files are damaged");
            }
            byte[] contents = new byte[size];
            in.readFully(contents);
            try {
                files.put(key, contents);
            } catch (IOException e) {
                throw Failure.runtime("Cannot write the files to " + files, e);
            }
        }
    }

    private static Optional<byte[]> read(FileBackend files, String key) {
        try {
            return files.get(key);
        } catch (IOException e) {
            throw Failure.runtime("Cannot read the files in " + files, e);
        }
    }
}
