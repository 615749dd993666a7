package org.nexq.api;

import java.util.List;
import java.util.Optional;
import org.nexq.model.StationUrl;

/** A connection's entry in the {@linkplain Sessions directory}, as it was when it was looked up. Immutable. */
public interface Session extends Caller {
    /** Returns the station URLs, which are empty until the client has registered. */
    List<StationUrl> stationUrls();

    /** Returns the value of an attribute, if it is set. */
    <T> Optional<T> get(Attribute<T> attribute);
}
