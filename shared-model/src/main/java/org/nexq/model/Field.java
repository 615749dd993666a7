package org.nexq.model;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A record's component or a method's parameter, and when it is on the wire.
 *
 * @param path the owner and the name, for messages
 * @param anyRevisionSince the version from which the revision does not matter
 * @param optional whether it may be left off the end
 */
record Field(
        String name,
        String path,
        ValueCodec codec,
        NexVersion since,
        NexVersion before,
        int revision,
        NexVersion anyRevisionSince,
        boolean optional) {
    static final NexVersion FIRST = new NexVersion(0, 0, 0);
    private static final NexVersion NEVER = new NexVersion(Integer.MAX_VALUE, 0, 0);

    static Field of(String owner, String name, AnnotatedElement element, AnnotatedType type) {
        String path = owner + (owner.endsWith(")") ? " " : ".") + name;
        Since since = element.getAnnotation(Since.class);
        Before before = element.getAnnotation(Before.class);
        Revision revision = element.getAnnotation(Revision.class);
        try {
            Field field = new Field(
                    name,
                    path,
                    Codecs.ofField(type),
                    since == null ? FIRST : NexVersion.parse(since.value()),
                    before == null ? NEVER : NexVersion.parse(before.value()),
                    revision == null ? 0 : Require.between("@Revision", revision.value(), 0, 255),
                    revision == null || revision.orSince().isEmpty() ? NEVER : NexVersion.parse(revision.orSince()),
                    Codecs.erasure(type) == Optional.class);
            if (field.since.compareTo(field.before) >= 0) {
                throw new IllegalArgumentException("@Since and @Before leave no version that has it");
            }
            return field;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(path + ": " + e.getMessage(), e);
        }
    }

    boolean isPresent(NexVersion version, int structureRevision) {
        return version.compareTo(since) >= 0
                && version.compareTo(before) < 0
                && (structureRevision >= revision || version.compareTo(anyRevisionSince) >= 0);
    }

    boolean isGated() {
        return !since.equals(FIRST) || !before.equals(NEVER) || revision > 0;
    }

    @Nullable
    Object read(NexReader in, int structureRevision) {
        try {
            return isPresent(in.encoding().version(), structureRevision) ? codec.read(in) : codec.absent();
        } catch (DecodeException e) {
            throw e.in(path);
        }
    }

    void write(NexWriter out, @Nullable Object value, int structureRevision) {
        if (!isPresent(out.encoding().version(), structureRevision)) {
            return;
        }
        if (value == null) {
            throw new IllegalArgumentException(path + " is null");
        }
        try {
            codec.write(out, value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(path + ": " + e.getMessage(), e);
        }
    }

    String describe(@Nullable Object value) {
        return name + "=" + (value == null ? "null" : codec.describe(value));
    }
}
