package org.nexq.internal.files;

import io.minio.CopyObjectArgs;
import io.minio.GetObjectArgs;
import io.minio.GetPresignedObjectUrlArgs;
import io.minio.Http;
import io.minio.ListObjectsArgs;
import io.minio.MinioClient;
import io.minio.PostPolicy;
import io.minio.PutObjectArgs;
import io.minio.RemoveObjectArgs;
import io.minio.Result;
import io.minio.SourceObject;
import io.minio.StatObjectArgs;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.MinioException;
import io.minio.messages.Item;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import okhttp3.OkHttpClient;
import org.nexq.api.store.FileStore;
import org.nexq.internal.config.S3Config;

/** Files in an S3 bucket. */
public final class S3Files implements FileBackend {
    public static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(1);

    static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

    /** After a request that got no answer, others fail at once for this long, so that they hold no threads. */
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private static final int MAX_REQUESTS = 256;

    private final S3Config config;
    private final String bucket;
    private final String prefix;
    private final OkHttpClient http;
    private final MinioClient client;

    /** A signature covers the host, so players' URLs are made by a client for the public one. It sends nothing. */
    private final MinioClient signer;

    private volatile long pausedUntilNs = System.nanoTime();

    private interface Request<T> {
        T send() throws MinioException, IOException;
    }

    /** {@code folder} is empty or ends in a slash. */
    public S3Files(S3Config config, String folder, Duration timeout) {
        this.config = config;
        bucket = config.bucket();
        prefix = config.prefix() + folder;
        http = new OkHttpClient.Builder()
                .connectTimeout(CALL_TIMEOUT)
                .readTimeout(timeout)
                .writeTimeout(timeout)
                .build();
        http.dispatcher().setMaxRequests(MAX_REQUESTS);
        http.dispatcher().setMaxRequestsPerHost(MAX_REQUESTS);
        client = newClient(config.endpoint());
        signer = newClient(publicEndpoint());
    }

    @Override
    public FileStore.Upload signUpload(String name, int size, long pid, Duration validity) throws IOException {
        PostPolicy policy =
                new PostPolicy(bucket, ZonedDateTime.now(ZoneOffset.UTC).plus(validity));
        policy.addEqualsCondition("key", prefix + name);
        policy.addContentLengthRangeCondition(size, size);
        Map<String, String> form = new LinkedHashMap<>(Map.of("key", prefix + name));
        form.putAll(translate(() -> signer.getPresignedPostFormData(policy)));
        return new FileStore.Upload(name, publicEndpoint() + "/" + bucket, form);
    }

    @Override
    public String signDownload(String key, long pid, Duration validity) throws IOException {
        return translate(() -> signer.getPresignedObjectUrl(GetPresignedObjectUrlArgs.builder()
                .method(Http.Method.GET)
                .bucket(bucket)
                .object(prefix + key)
                .expiry((int) validity.toSeconds())
                .build()));
    }

    /** S3 takes a form any number of times, so the upload is copied to a key that no form names. */
    @Override
    public Optional<String> receive(String name, int size) throws IOException {
        if (!hasSize(name, size)) {
            return Optional.empty();
        }
        String key = name + "." + FileTable.newName().substring(0, 8);
        send(() -> client.copyObject(CopyObjectArgs.builder()
                .bucket(bucket)
                .object(prefix + key)
                .source(SourceObject.builder()
                        .bucket(bucket)
                        .object(prefix + name)
                        .build())
                .build()));
        return hasSize(key, size) ? Optional.of(key) : Optional.empty();
    }

    /** It goes in one request, since a broken upload in several parts would stay in the bucket unseen. */
    @Override
    public void put(String key, byte[] contents) throws IOException {
        send(() -> client.putObject(PutObjectArgs.builder()
                .bucket(bucket)
                .object(prefix + key)
                .data(contents, contents.length)
                .build()));
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return ifPresent(() -> {
            try (InputStream in = client.getObject(
                    GetObjectArgs.builder().bucket(bucket).object(prefix + key).build())) {
                return in.readNBytes(FileStore.MAX_SIZE + 1);
            }
        });
    }

    @Override
    public List<String> list(String name) throws IOException {
        return send(() -> {
            List<String> keys = new ArrayList<>();
            for (Result<Item> item : client.listObjects(ListObjectsArgs.builder()
                    .bucket(bucket)
                    .prefix(prefix + name)
                    .recursive(true)
                    .build())) {
                keys.add(item.get().objectName().substring(prefix.length()));
            }
            return keys;
        });
    }

    @Override
    public void delete(String key) throws IOException {
        send(() -> {
            client.removeObject(RemoveObjectArgs.builder()
                    .bucket(bucket)
                    .object(prefix + key)
                    .build());
            return key;
        });
    }

    @Override
    public void close() {
        http.dispatcher().executorService().shutdown();
        http.connectionPool().evictAll();
    }

    @Override
    public String toString() {
        return config.toString();
    }

    private boolean hasSize(String key, int size) throws IOException {
        return ifPresent(() -> client.statObject(StatObjectArgs.builder()
                        .bucket(bucket)
                        .object(prefix + key)
                        .build()))
                .filter(found -> found.size() == size)
                .isPresent();
    }

    private <T> Optional<T> ifPresent(Request<T> request) throws IOException {
        return send(() -> {
            try {
                return Optional.of(request.send());
            } catch (ErrorResponseException e) {
                if (e.errorResponse().code().equals("NoSuchKey")) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    private <T> T send(Request<T> request) throws IOException {
        if (System.nanoTime() - pausedUntilNs < 0) {
            throw new IOException("it did not answer a moment ago");
        }
        return translate(request);
    }

    private <T> T translate(Request<T> request) throws IOException {
        try {
            return request.send();
        } catch (ErrorResponseException e) {
            throw new IOException(e.errorResponse().code() + ": " + e.getMessage(), e);
        } catch (MinioException | IllegalStateException e) {
            pausedUntilNs = System.nanoTime() + PAUSE.toNanos();
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException(
                    cause instanceof SocketTimeoutException ? "it did not answer in time" : cause.getMessage(), e);
        }
    }

    private String publicEndpoint() {
        return Objects.requireNonNullElse(config.publicUrl(), config.endpoint()).replaceFirst("/$", "");
    }

    private MinioClient newClient(String endpoint) {
        MinioClient made = MinioClient.builder()
                .endpoint(endpoint)
                .region(config.region())
                .credentials(config.accessKey(), config.secretKey())
                .httpClient(http)
                .build();
        made.disableVirtualStyleEndpoint();
        return made;
    }
}
