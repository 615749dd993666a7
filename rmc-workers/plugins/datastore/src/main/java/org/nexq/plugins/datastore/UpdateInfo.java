package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.U16;
import org.nexq.model.U32;

/** Where to send an object's next file. */
public record UpdateInfo(
        @U16(before = "3.0") @U32 long version,
        String url,
        List<KeyValue> headers,
        List<KeyValue> form,
        byte[] rootCertificate) {}
