package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.Since;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** Where to fetch an object's file. */
public record GetInfo(
        String url,
        List<KeyValue> headers,
        @U32 long size,
        byte[] rootCertificate,
        @Since("3.5") @U64 long dataId) {
    static final GetInfo NONE = new GetInfo("", List.of(), 0, new byte[0], 0);
}
