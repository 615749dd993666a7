package org.nexq.plugins.datastore;

import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.Pid;
import org.nexq.model.U16;
import org.nexq.model.U64;

/** The methods that read objects. */
@Protocol(
        id = DataStorePlugin.PROTOCOL,
        name = "DataStore",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record ReadMethods(ObjectTable objects, Permissions permissions, Uploads uploads, Downloads downloads, Search search) {
    private static final int VERSION_BITS = 0xFFFF;

    @Method(8)
    MetaInfo getMeta(Call call, GetMetaParam param) {
        uploads.completeArrived(param.dataId(), param.target());
        return meta(call, objects.resolve(param.dataId(), param.target()), param);
    }

    @Method(9)
    BatchReplies.Metas getMetas(Call call, List<@U64 Long> dataIds, GetMetaParam param) {
        Limits.requireBatch(dataIds);
        uploads.completeArrived(dataIds, List.of());
        Batch<MetaInfo> batch = Batch.run(dataIds, false, MetaInfo.NONE, i -> meta(call, dataIds.get(i), param));
        return new BatchReplies.Metas(batch.values(), batch.results());
    }

    @Method(36)
    BatchReplies.Metas getMetasMultipleParam(Call call, List<GetMetaParam> params) {
        Limits.requireBatch(params);
        uploads.completeArrived(
                params.stream().map(GetMetaParam::dataId).toList(),
                params.stream()
                        .filter(each -> each.dataId() == 0)
                        .map(each -> each.target().ownerId())
                        .toList());
        Batch<MetaInfo> batch = Batch.run(
                params,
                false,
                MetaInfo.NONE,
                i -> meta(
                        call,
                        objects.resolve(params.get(i).dataId(), params.get(i).target()),
                        params.get(i)));
        return new BatchReplies.Metas(batch.values(), batch.results());
    }

    /** The reply has no result codes, so it leaves out what the caller cannot read. */
    @Method(28)
    List<SpecificMetaInfo> getSpecificMeta(Call call, SpecificMetaParam param) {
        Limits.requireBatch(param.dataIds());
        uploads.completeArrived(param.dataIds(), List.of());
        Batch<Optional<StoredObject>> batch = Batch.run(
                param.dataIds(),
                false,
                Optional.empty(),
                i -> Optional.of(permissions.readable(
                        call.caller().pid(), param.dataIds().get(i), 0)));
        return batch.values().stream()
                .flatMap(Optional::stream)
                .map(object -> new SpecificMetaInfo(
                        object.id(), object.owner(), object.size(), object.dataType(), object.version()))
                .toList();
    }

    @Method(12)
    SearchResult searchObject(Call call, SearchParam param) {
        return search.run(call.caller().pid(), param);
    }

    @Method(46)
    SearchResult searchObjectLight(Call call, SearchParam param) {
        return searchObject(call, param);
    }

    @Method(25)
    GetInfo prepareGetObject(Call call, GetParam param) {
        return downloads.download(call.caller().pid(), param.dataId(), param.target(), param.accessPassword());
    }

    @Method(33)
    FileOrMetaBinary prepareGetObjectOrMetaBinary(Call call, GetParam param) {
        StoredObject object =
                downloads.read(call.caller().pid(), param.dataId(), param.target(), param.accessPassword());
        return new FileOrMetaBinary(
                object.has(StoredObject.NO_FILE)
                        ? new GetInfo("", List.of(), 0, new byte[0], object.id())
                        : downloads.fileOf(object),
                new FileOrMetaBinary.AdditionalMeta(
                        object.owner(), object.dataType(), shortVersion(object.version()), object.metaBinary()));
    }

    @Method(45)
    BatchReplies.Files getObjectInfos(Call call, List<@U64 Long> dataIds) {
        return downloads.downloadAll(call.caller().pid(), dataIds);
    }

    @Method(22)
    void touchObject(Call call, TouchParam param) {
        downloads.read(call.caller().pid(), param.dataId(), PersistenceTarget.NONE, param.accessPassword());
    }

    @Method(29)
    PersistenceInfo getPersistenceInfo(Call call, @Pid long ownerId, @U16 int slot) {
        uploads.completeArrived(List.of(), List.of(ownerId));
        return inSlot(call, ownerId, slot);
    }

    private PersistenceInfo inSlot(Call call, long ownerId, int slot) {
        long id = objects.resolve(0, new PersistenceTarget(ownerId, slot));
        return new PersistenceInfo(
                ownerId, slot, permissions.readable(call.caller().pid(), id, 0).id());
    }

    @Method(30)
    BatchReplies.Slots getPersistenceInfos(Call call, @Pid long ownerId, List<@U16 Integer> slots) {
        uploads.completeArrived(List.of(), List.of(ownerId));
        Batch<PersistenceInfo> batch =
                Batch.run(slots, false, new PersistenceInfo(0, 0, 0), i -> inSlot(call, ownerId, slots.get(i)));
        return new BatchReplies.Slots(batch.values(), batch.results());
    }

    @Method(34)
    PasswordInfo getPasswordInfo(Call call, @U64 long dataId) {
        StoredObject object = permissions.own(call.caller().pid(), dataId);
        return new PasswordInfo(dataId, object.accessPassword(), object.updatePassword());
    }

    @Method(35)
    BatchReplies.Passwords getPasswordInfos(Call call, List<@U64 Long> dataIds) {
        Batch<PasswordInfo> batch =
                Batch.run(dataIds, false, new PasswordInfo(0, 0, 0), i -> getPasswordInfo(call, dataIds.get(i)));
        return new BatchReplies.Passwords(batch.values(), batch.results());
    }

    /** A version for the structures that have 16 bits for it. */
    static int shortVersion(long version) {
        return (int) (version & VERSION_BITS);
    }

    private MetaInfo meta(Call call, long id, GetMetaParam param) {
        return objects.describe(
                permissions.readable(call.caller().pid(), id, param.accessPassword()), param.resultOptions());
    }
}
