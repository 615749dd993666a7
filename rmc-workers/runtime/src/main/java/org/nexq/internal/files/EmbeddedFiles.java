package org.nexq.internal.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.nexq.api.store.FileStore;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.transfer.PartialFile;
import org.nexq.internal.transfer.Transfer;

/** Files in the state directory, which the front serves. */
record EmbeddedFiles(Config config, String game, StateDirectory directory) implements FileBackend {
    @Override
    public FileStore.Upload signUpload(String name, int size, long pid, Duration validity) {
        return new FileStore.Upload(name, url(name, size, pid, validity), Map.of("key", name));
    }

    @Override
    public String signDownload(String key, long pid, Duration validity) {
        return url(key, Transfer.DOWNLOAD, pid, validity);
    }

    /** The front refuses a form whose file is there, so the upload's own name will do. */
    @Override
    public Optional<String> receive(String name, int size) throws IOException {
        return Files.exists(path(name)) && Files.size(path(name)) == size ? Optional.of(name) : Optional.empty();
    }

    @Override
    public void put(String key, byte[] contents) throws IOException {
        try (PartialFile file = new PartialFile(path(key))) {
            file.write(ByteBuffer.wrap(contents));
            file.finish();
        }
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return Files.notExists(path(key)) ? Optional.empty() : Optional.of(Files.readAllBytes(path(key)));
    }

    /** A file that was restored from S3 has a longer key. An unfinished one comes first, since it may be renamed meanwhile. */
    @Override
    public List<String> list(String name) throws IOException {
        if (Files.notExists(path(name).getParent())) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(path(name).getParent())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(key -> key.startsWith(name))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }

    @Override
    public void delete(String key) throws IOException {
        Files.deleteIfExists(path(key));
    }

    @Override
    public void close() {}

    @Override
    public String toString() {
        return directory + "/files/" + game;
    }

    private Path path(String key) {
        return directory.file(game, key);
    }

    private String url(String name, int size, long pid, Duration validity) {
        GameConfig own = config.hosted().stream()
                .filter(each -> each.storedName().equals(game))
                .findAny()
                .orElseThrow();
        String typed = own.listen().objectUrl();
        String base = typed != null
                ? typed.replaceFirst("/$", "")
                : own.listen().httpUrl(config.objectPort(own).orElseThrow());
        return base
                + new Transfer(game, name, pid, size, Instant.now().plus(validity)).sign(directory.serverSecret(null));
    }
}
