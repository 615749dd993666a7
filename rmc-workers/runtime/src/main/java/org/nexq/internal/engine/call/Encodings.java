package org.nexq.internal.engine.call;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.nexq.api.Endpoint;
import org.nexq.model.Encoding;
import org.nexq.model.Game;

/** The game's encodings, with the data types that the plugins have registered. */
public final class Encodings {
    private final Game game;
    private final List<Class<? extends Record>> dataTypes;
    private final Map<Integer, Pair> byProtocol = new ConcurrentHashMap<>();

    /** A protocol's encoding for peers without structure headers, and for those with. */
    public record Pair(Game game, Encoding plain, Encoding withHeaders) {
        public Encoding pick(Endpoint endpoint, int minorVersion) {
            boolean headers =
                    endpoint == Endpoint.HPP ? game.hasStructureHeadersOnHpp() : game.hasStructureHeaders(minorVersion);
            return headers ? withHeaders : plain;
        }
    }

    public Encodings(Game game, Collection<Class<? extends Record>> dataTypes) {
        this.game = game;
        this.dataTypes = List.copyOf(dataTypes);
    }

    public List<Class<? extends Record>> dataTypes() {
        return dataTypes;
    }

    public Pair of(int protocol) {
        return byProtocol.computeIfAbsent(protocol, id -> new Pair(game, encoding(id, false), encoding(id, true)));
    }

    private Encoding encoding(int protocol, boolean headers) {
        Encoding encoding = game.encoding(protocol, headers);
        for (Class<? extends Record> type : dataTypes) {
            encoding = encoding.withDataType(type);
        }
        return encoding;
    }
}
