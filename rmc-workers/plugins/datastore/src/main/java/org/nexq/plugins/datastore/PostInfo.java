package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.U64;

/** Where to send a new object's file. */
public record PostInfo(
        @U64 long dataId, String url, List<KeyValue> headers, List<KeyValue> form, byte[] rootCertificate) {}
