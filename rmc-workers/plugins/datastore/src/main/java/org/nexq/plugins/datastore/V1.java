package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.Inline;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.Secret;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** The structures of the first version of the protocol, which has 32-bit ids and no persistence slots. */
public final class V1 {
    private V1() {}

    /** As {@link org.nexq.plugins.datastore.GetParam}. */
    public record GetParam(@U32 long dataId, @U32 long lockId) {}

    /** As {@link org.nexq.plugins.datastore.GetInfo}. */
    public record GetInfo(
            String url, List<KeyValue> headers, @U32 long size, byte[] rootCertificate) {}

    /** As {@link org.nexq.plugins.datastore.PostParam}. */
    public record PostParam(
            @U32 long size,
            String name,
            @U16 int dataType,
            @QBuffer byte[] metaBinary,
            Permission permission,
            Permission updatePermission,
            @U32 long flags,
            @U16 int period,
            @U32 long referDataId,
            List<String> tags,
            List<RatingSlot> ratingSlots) {}

    /** As {@link org.nexq.plugins.datastore.PostInfo}. */
    public record PostInfo(
            @U32 long dataId, String url, List<KeyValue> headers, List<KeyValue> form, byte[] rootCertificate) {}

    /** As {@link org.nexq.plugins.datastore.CompletePostParam}. */
    public record CompletePostParam(@U32 long dataId, boolean success) {}

    /** As {@link org.nexq.plugins.datastore.ChangeMetaParam}, with a mask of up to 0x40. */
    public record ChangeMetaParam(
            @U64 long dataId,
            @U32 long mask,
            String name,
            Permission permission,
            Permission updatePermission,
            @U16 int period,
            @QBuffer byte[] metaBinary,
            List<String> tags,
            @Secret @U64 long updatePassword) {}

    /** As {@link org.nexq.plugins.datastore.SpecificMetaParam}. */
    public record SpecificMetaParam(List<@U32 Long> dataIds) {}

    /** As {@link org.nexq.plugins.datastore.SpecificMetaInfo}. */
    public record SpecificMetaInfo(
            @U32 long dataId,
            @Pid long ownerId,
            @U32 long size,
            @U16 int dataType,
            @U16 int version) {}

    /** As {@link org.nexq.plugins.datastore.NotificationPage.Notification}. */
    public record Notification(
            @U64 long notificationId, @U32 long dataId) {}

    /** As {@link org.nexq.plugins.datastore.NotificationPage}. */
    @Inline
    public record NotificationPage(List<Notification> notifications, boolean hasNext) {}
}
