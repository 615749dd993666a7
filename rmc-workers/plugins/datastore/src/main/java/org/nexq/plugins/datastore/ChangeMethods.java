package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.ResultCode;
import org.nexq.model.U16;
import org.nexq.model.U64;

/** The methods that change objects, move them between slots and delete them. */
@Protocol(
        id = DataStorePlugin.PROTOCOL,
        name = "DataStore",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record ChangeMethods(ObjectTable objects, Permissions permissions, Quota quota, MetaChanges changes, Slots slots) {
    @Method(4)
    void deleteObject(Call call, DeleteParam param) {
        deleteObjects(call, List.of(param), true);
    }

    @Method(5)
    List<ResultCode> deleteObjects(Call call, List<DeleteParam> params, boolean transactional) {
        objects.lock();
        return Batch.results(
                params,
                transactional,
                i -> objects.remove(permissions.updatable(
                        call.caller().pid(),
                        params.get(i).dataId(),
                        params.get(i).updatePassword())));
    }

    @Method(38)
    void changeMeta(Call call, ChangeMetaParam param) {
        quota.beginWrite(call);
        changes.apply(call.caller().pid(), param.dataId(), param);
    }

    @Method(39)
    List<ResultCode> changeMetas(
            Call call, List<@U64 Long> dataIds, List<ChangeMetaParam> params, boolean transactional) {
        List<ChangeMetaParam> each = Batch.parametersFor(dataIds, params);
        quota.beginWrites(call, dataIds);
        return Batch.results(
                dataIds,
                transactional,
                i -> objects.context()
                        .atomically(() -> changes.apply(call.caller().pid(), dataIds.get(i), each.get(i))));
    }

    @Method(31)
    void perpetuateObject(Call call, @U16 int slot, @U64 long dataId, boolean deleteLastObject) {
        slots.requireValid(slot);
        quota.beginWrite(call);
        StoredObject object = permissions.own(call.caller().pid(), dataId);
        Refusal.NOT_FOUND.unless(object.complete(), "its file has not arrived");
        slots.put(object.owner(), slot, dataId, deleteLastObject, Long.MAX_VALUE);
    }

    @Method(32)
    void unperpetuateObject(Call call, @U16 int slot, boolean deleteLastObject) {
        slots.requireValid(slot);
        quota.beginWrite(call);
        slots.takeOut(
                objects.get(
                        objects.resolve(0, new PersistenceTarget(call.caller().pid(), slot))),
                deleteLastObject);
    }
}
