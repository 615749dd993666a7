package org.nexq.plugins.datastore;

import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.ResultCode;
import org.nexq.model.U64;

/** The first version's methods, each in terms of its successor. */
@Protocol(
        id = DataStorePlugin.PROTOCOL,
        name = "DataStore",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record V1Methods(PostMethods posting, ReadMethods reading, ChangeMethods changing, Mailboxes mailboxes) {
    private static final long MAX_ID = 0xFFFF_FFFFL;
    private static final int CHANGE_MASK = 0x7F;

    @Method(1)
    V1.GetInfo prepareGetObjectV1(Call call, V1.GetParam param) {
        GetInfo info = reading.prepareGetObject(
                call, new GetParam(param.dataId(), 0, PersistenceTarget.NONE, 0, Optional.empty()));
        return new V1.GetInfo(info.url(), info.headers(), info.size(), info.rootCertificate());
    }

    @Method(2)
    V1.PostInfo preparePostObjectV1(Call call, V1.PostParam param) {
        PostInfo info = posting.preparePostObject(
                call,
                new PostParam(
                        param.size(),
                        param.name(),
                        param.dataType(),
                        param.metaBinary(),
                        param.permission(),
                        param.updatePermission(),
                        param.flags(),
                        param.period(),
                        param.referDataId(),
                        param.tags(),
                        param.ratingSlots(),
                        PersistenceInitParam.NONE,
                        Optional.empty()));
        return new V1.PostInfo(info.dataId(), info.url(), info.headers(), info.form(), info.rootCertificate());
    }

    @Method(3)
    void completePostObjectV1(Call call, V1.CompletePostParam param) {
        posting.completePostObject(call, new CompletePostParam(param.dataId(), param.success()));
    }

    @Method(6)
    void changeMetaV1(Call call, V1.ChangeMetaParam param) {
        changing.changeMeta(call, current(param));
    }

    @Method(7)
    List<ResultCode> changeMetasV1(
            Call call, List<@U64 Long> dataIds, List<V1.ChangeMetaParam> params, boolean transactional) {
        return changing.changeMetas(
                call, dataIds, params.stream().map(V1Methods::current).toList(), transactional);
    }

    @Method(14)
    V1.NotificationPage getNewArrivedNotificationsV1(Call call, NotificationsParam param) {
        NotificationPage page = mailboxes.after(call.caller().pid(), param, 0, MAX_ID);
        return new V1.NotificationPage(
                page.notifications().stream()
                        .map(each -> new V1.Notification(each.notificationId(), each.dataId()))
                        .toList(),
                page.hasNext());
    }

    @Method(20)
    List<V1.SpecificMetaInfo> getSpecificMetaV1(Call call, V1.SpecificMetaParam param) {
        return reading.getSpecificMeta(call, new SpecificMetaParam(param.dataIds())).stream()
                .map(each -> new V1.SpecificMetaInfo(
                        each.dataId(),
                        each.ownerId(),
                        each.size(),
                        each.dataType(),
                        ReadMethods.shortVersion(each.version())))
                .toList();
    }

    private static ChangeMetaParam current(V1.ChangeMetaParam old) {
        return new ChangeMetaParam(
                old.dataId(),
                old.mask() & CHANGE_MASK,
                old.name(),
                old.permission(),
                old.updatePermission(),
                old.period(),
                old.metaBinary(),
                old.tags(),
                old.updatePassword(),
                0,
                0,
                0,
                ChangeMetaParam.Comparison.NONE,
                PersistenceTarget.NONE);
    }
}
