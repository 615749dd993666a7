package org.nexq.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the bytes of a value depend on besides its type, and the limits on reading them. Immutable. A {@link Game} has
 * the right one for each protocol and peer.
 */
public final class Encoding {
    private final NexVersion version;
    private final int pidSize;
    private final int stringLengthSize;
    private final boolean structureHeaders;
    private final int maxListLength;
    private final int maxDepth;
    private final Map<String, Class<? extends Record>> dataTypes;

    private Encoding(
            NexVersion version,
            int pidSize,
            int stringLengthSize,
            boolean structureHeaders,
            int maxListLength,
            int maxDepth,
            Map<String, Class<? extends Record>> dataTypes) {
        this.version = version;
        this.pidSize = pidSize;
        this.stringLengthSize = stringLengthSize;
        this.structureHeaders = structureHeaders;
        this.maxListLength = maxListLength;
        this.maxDepth = maxDepth;
        this.dataTypes = dataTypes;
    }

    /** Returns an encoding with 4-byte pids, 2-byte string lengths, no structure headers and the default limits. */
    public static Encoding of(NexVersion version) {
        return new Encoding(version, 4, 2, false, 65_536, 32, Map.of());
    }

    /** The NEX version that decides which fields are present. */
    public NexVersion version() {
        return version;
    }

    /** The bytes of a pid: 4 or 8. */
    public int pidSize() {
        return pidSize;
    }

    /** The bytes of a string's length: 2 or 4. */
    public int stringLengthSize() {
        return stringLengthSize;
    }

    /** Whether each level of a structure starts with its revision and length. */
    public boolean structureHeaders() {
        return structureHeaders;
    }

    /** The most entries that a list or map may have when read; 65,536 by default. */
    public int maxListLength() {
        return maxListLength;
    }

    /** How deep structures may be nested when read; 32 by default. */
    public int maxDepth() {
        return maxDepth;
    }

    /** Returns a copy with another {@link #version()}. */
    public Encoding withVersion(NexVersion version) {
        return version.equals(this.version)
                ? this
                : new Encoding(
                        version, pidSize, stringLengthSize, structureHeaders, maxListLength, maxDepth, dataTypes);
    }

    /** Returns a copy with another {@link #pidSize()}. */
    public Encoding withPidSize(int bytes) {
        Require.either("the size of a pid", bytes, 4, 8);
        return new Encoding(version, bytes, stringLengthSize, structureHeaders, maxListLength, maxDepth, dataTypes);
    }

    /** Returns a copy with another {@link #stringLengthSize()}. */
    public Encoding withStringLengthSize(int bytes) {
        Require.either("the size of a string's length", bytes, 2, 4);
        return new Encoding(version, pidSize, bytes, structureHeaders, maxListLength, maxDepth, dataTypes);
    }

    /** Returns a copy with or without {@link #structureHeaders()}. */
    public Encoding withStructureHeaders(boolean headers) {
        return headers == structureHeaders
                ? this
                : new Encoding(version, pidSize, stringLengthSize, headers, maxListLength, maxDepth, dataTypes);
    }

    /** Returns a copy with another {@link #maxListLength()}. */
    public Encoding withMaxListLength(int entries) {
        Require.between("the longest list", entries, 1, Integer.MAX_VALUE);
        return new Encoding(version, pidSize, stringLengthSize, structureHeaders, entries, maxDepth, dataTypes);
    }

    /** Returns a copy with another {@link #maxDepth()}, which is at most 256. */
    public Encoding withMaxDepth(int levels) {
        Require.between("the deepest nesting", levels, 1, 256);
        return new Encoding(version, pidSize, stringLengthSize, structureHeaders, maxListLength, levels, dataTypes);
    }

    /**
     * Returns a copy that decodes an {@link AnyData} holder with this record's {@link TypeName} into the record. It
     * replaces an earlier type of that name.
     *
     * @throws IllegalArgumentException if the record cannot be encoded
     */
    public Encoding withDataType(Class<? extends Record> type) {
        Codec.of(type);
        Map<String, Class<? extends Record>> types = new HashMap<>(dataTypes);
        types.put(AnyData.nameOf(type), type);
        return new Encoding(version, pidSize, stringLengthSize, structureHeaders, maxListLength, maxDepth, types);
    }

    @Nullable
    Class<? extends Record> dataType(String name) {
        return dataTypes.get(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Encoding that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    private List<Object> values() {
        return List.of(version, pidSize, stringLengthSize, structureHeaders, maxListLength, maxDepth, dataTypes);
    }

    @Override
    public String toString() {
        return "NEX " + version + ", " + pidSize + "-byte pids, " + (structureHeaders ? "with" : "no") + " headers";
    }
}
