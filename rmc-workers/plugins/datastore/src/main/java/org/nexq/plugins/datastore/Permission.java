package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.Pid;
import org.nexq.model.U8;

/** Who besides its owner may read an object, or change it. */
public record Permission(@U8 Access access, List<@Pid Long> recipients) {
    /** The owner alone. */
    public static final Permission PRIVATE = new Permission(Access.PRIVATE, List.of());

    /** Anybody. */
    public static final Permission PUBLIC = new Permission(Access.PUBLIC, List.of());
}
