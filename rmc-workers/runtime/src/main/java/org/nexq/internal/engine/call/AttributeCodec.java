package org.nexq.internal.engine.call;

import org.nexq.api.Attribute;
import org.nexq.model.Codec;
import org.nexq.model.DecodeException;
import org.nexq.model.Encoding;
import org.nexq.model.Game;

/**
 * The form of attribute values in the directory. It has structure headers, so that a reloaded plugin's record may grow.
 */
public final class AttributeCodec {
    private final Encoding encoding;

    AttributeCodec(Game game) {
        encoding = game.encoding().withStructureHeaders(true);
    }

    public <T> byte[] encode(Attribute<T> attribute, T value) {
        return Codec.of(attribute.type()).encode(value, encoding);
    }

    <T> T decode(Attribute<T> attribute, byte[] bytes) {
        try {
            return Codec.of(attribute.type()).decode(bytes, encoding);
        } catch (DecodeException e) {
            // Left as it is, this would be blamed on the caller's parameters.
            throw new IllegalStateException("The attribute " + attribute.name() + " holds no "
                    + attribute.type().getSimpleName() + ": " + e.getMessage());
        }
    }
}
