package org.nexq.plugins.datastore;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Hands out the URLs of files, and counts reads. */
record Downloads(ObjectTable objects, Permissions permissions, Uploads uploads) {
    private static final Duration VALIDITY = Duration.ofMinutes(15);
    private static final long MAX_COUNT = 0xFFFF_FFFFL;

    GetInfo download(long pid, long dataId, PersistenceTarget target, long password) {
        return fileOf(read(pid, dataId, target, password));
    }

    BatchReplies.Files downloadAll(long pid, List<Long> dataIds) {
        Limits.requireBatch(dataIds);
        uploads.completeArrived(dataIds, List.of());
        objects.lock();
        Batch<GetInfo> batch = Batch.run(dataIds, false, GetInfo.NONE, i -> {
            StoredObject object = permissions.readable(pid, dataIds.get(i), 0);
            GetInfo file = fileOf(object);
            count(object);
            return file;
        });
        return new BatchReplies.Files(batch.values(), batch.results());
    }

    StoredObject read(long pid, long dataId, PersistenceTarget target, long password) {
        uploads.completeArrived(dataId, target);
        objects.lock();
        StoredObject object = permissions.readable(pid, objects.resolve(dataId, target), password);
        count(object);
        return object;
    }

    GetInfo fileOf(StoredObject object) {
        Refusal.NOT_FOUND.unless(object.complete(), "its file has not arrived");
        Limits.require(!object.file().isEmpty(), "the object has no file");
        String url = objects.settings().forGame(objects.files().downloadUrl(object.file(), VALIDITY));
        return new GetInfo(url, List.of(), object.size(), objects.files().rootCertificate(), object.id());
    }

    private void count(StoredObject object) {
        Instant now = objects.now();
        Instant expires =
                object.has(StoredObject.READ_RENEWS) ? object.renewed(now, object.period()) : object.expires();
        objects.set(
                object.id(),
                "referred_count = ?, referred = ?, expires = ?",
                Math.min(MAX_COUNT, object.referredCount() + 1),
                now,
                expires);
    }
}
