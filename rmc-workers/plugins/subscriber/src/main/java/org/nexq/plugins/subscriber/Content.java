package org.nexq.plugins.subscriber;

import java.util.List;
import org.nexq.model.DateTime;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** A post, under its topics. */
public record Content(
        @U64 long id,
        String message,
        @QBuffer byte[] data,
        @Pid long pid,
        List<String> topics,
        DateTime posted) {
    /** One to make. */
    public record Param(
            List<String> topics, String message, @QBuffer byte[] data) {}

    /** Asks for a page of a topic, newest first, of the posts from an id on. */
    public record Query(
            String topic,
            @U32 long size,
            @U32 long offset,
            @U64 long minimumId) {}
}
