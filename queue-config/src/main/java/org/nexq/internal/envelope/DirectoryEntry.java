package org.nexq.internal.envelope;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connection as the session directory knows it. The front stores attributes and never decodes them. */
public record DirectoryEntry(Peer peer, List<String> stationUrls, Map<String, byte[]> attributes) {

    public void write(EnvelopeWriter out) {
        peer.write(out);
        out.list(stationUrls, (url, o) -> o.text(url));
        out.list(
                attributes.entrySet(),
                (attribute, o) -> o.text(attribute.getKey()).bytes(attribute.getValue()));
    }

    public static DirectoryEntry read(EnvelopeReader in) {
        Peer peer = Peer.read(in);
        List<String> stationUrls = in.list(EnvelopeReader::text);
        Map<String, byte[]> attributes = new HashMap<>();
        for (int left = in.length(); left > 0; left--) {
            attributes.put(in.text(), in.bytes());
        }
        return new DirectoryEntry(peer, stationUrls, Map.copyOf(attributes));
    }
}
