package org.nexq.plugins.subscriber;

import java.util.Map;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.U8;

/** A player's values, by key. */
public record KeyedStatus(@Pid long pid, Map<@U8 Integer, @QBuffer byte[]> values) {
    /** A value to set. */
    public record Param(@U8 int key, @QBuffer byte[] value) {}
}
