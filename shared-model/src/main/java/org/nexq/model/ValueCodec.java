package org.nexq.model;

import org.jspecify.annotations.Nullable;

/** A derived codec. It also knows what stands in for a value that is not on the wire. */
interface ValueCodec extends Codec<Object> {
    /** Zero or empty; null only for the type of a hand-written codec. */
    @Nullable
    Object absent();
}
