package org.nexq.plugins.datastore;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.ResultCode;
import org.nexq.model.U64;

/** The methods that make objects and replace their files. */
@Protocol(
        id = DataStorePlugin.PROTOCOL,
        name = "DataStore",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record PostMethods(ObjectTable objects, Permissions permissions, Quota quota, Posts posts, Uploads uploads) {
    @Method(24)
    PostInfo preparePostObject(Call call, PostParam param) {
        quota.beginUpload(call, param.size());
        StoredObject object = posts.begin(call.caller().pid(), param);
        UpdateInfo form =
                uploads.begin(object, object.owner(), Uploads.FIRST_VERSION, (int) object.size(), param.persistence());
        return new PostInfo(object.id(), form.url(), form.headers(), form.form(), form.rootCertificate());
    }

    @Method(26)
    void completePostObject(Call call, CompletePostParam param) {
        complete(call, List.of(param.dataId()), Uploads.FIRST_VERSION, param.success());
    }

    @Method(37)
    void completePostObjects(Call call, List<@U64 Long> dataIds) {
        Limits.requireBatch(dataIds);
        complete(call, dataIds.stream().distinct().toList(), Uploads.FIRST_VERSION, true);
    }

    @Method(10)
    UpdateInfo prepareUpdateObject(Call call, UpdateParam param) {
        long pid = call.caller().pid();
        uploads.completeArrived(List.of(param.dataId()), List.of());
        quota.beginUpload(call, param.size());
        StoredObject object = permissions.updatable(pid, param.dataId(), param.updatePassword());
        Limits.require(!object.file().isEmpty(), "the object has no file");
        long version = uploads.nextVersion(object);
        uploads.find(object.id(), pid).ifPresent(uploads::abandon);
        quota.requireRoom(object.owner(), 0, param.size() - object.size());
        if (object.owner() != pid) {
            quota.requireRoom(pid, 1, param.size());
        }
        return uploads.begin(object, pid, version, (int) param.size(), PersistenceInitParam.NONE);
    }

    @Method(11)
    void completeUpdateObject(Call call, CompleteUpdateParam param) {
        Refusal.NOT_ALLOWED.unless(
                param.version() != Uploads.FIRST_VERSION, "the first version is completed as a post");
        complete(call, List.of(param.dataId()), param.version(), param.success());
    }

    @Method(21)
    @U64
    long postMetaBinary(Call call, PostParam param) {
        quota.beginWrite(call);
        return posts.postMetaBinary(call.caller().pid(), OptionalLong.empty(), param);
    }

    @Method(41)
    void postMetaBinaryWithDataId(Call call, @U64 long dataId, PostParam param) {
        postMetaBinariesWithDataId(call, List.of(dataId), List.of(param), true);
    }

    @Method(42)
    List<ResultCode> postMetaBinariesWithDataId(
            Call call, List<@U64 Long> dataIds, List<PostParam> params, boolean transactional) {
        List<PostParam> each = Batch.parametersFor(dataIds, params);
        quota.beginWrites(call, dataIds);
        return Batch.results(
                dataIds,
                transactional,
                i -> objects.context()
                        .atomically(() -> posts.postMetaBinary(
                                call.caller().pid(), OptionalLong.of(dataIds.get(i)), each.get(i))));
    }

    private void complete(Call call, List<Long> dataIds, long version, boolean success) {
        long pid = call.caller().pid();
        Map<Long, String> keys = new HashMap<>();
        for (Uploads.Upload upload :
                dataIds.stream().map(id -> reported(pid, id, version)).toList()) {
            if (success) {
                quota.beforeCompleting(call, upload.size());
                keys.put(
                        upload.dataId(),
                        uploads.receive(upload)
                                .orElseThrow(() -> Refusal.INVALID_ARGUMENT.because(
                                        "the file has not arrived with its announced size")));
            }
        }
        objects.lock();
        for (long id : dataIds) {
            Uploads.Upload upload = reported(pid, id, version);
            String key = keys.get(id);
            if (key == null) {
                uploads.abandon(upload);
            } else {
                uploads.finish(upload, key);
                uploads.forget(upload);
            }
        }
    }

    private Uploads.Upload reported(long pid, long id, long version) {
        StoredObject object = objects.get(id);
        Refusal.PERMISSION_DENIED.unless(
                version != Uploads.FIRST_VERSION || object.owner() == pid, "only the owner may complete a post");
        Uploads.Upload upload = uploads.find(id, pid)
                .filter(found -> found.version() == version)
                .orElseThrow(() -> Refusal.NOT_ALLOWED.because("the player has no such upload under way"));
        Refusal.EXPIRED.unless(objects.now().isBefore(upload.deadline()), "the upload began over 3 hours ago");
        return upload;
    }
}
