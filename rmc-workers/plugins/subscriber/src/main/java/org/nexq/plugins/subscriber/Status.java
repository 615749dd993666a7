package org.nexq.plugins.subscriber;

import java.util.List;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;

/** A player's values, in the order of the keys that were asked for. A key with no value has no bytes. */
public record Status(@Pid long pid, List<@QBuffer byte[]> values) {
    /** A value to set. */
    public record Param(@QBuffer byte[] value) {}
}
