package org.nexq.internal.front.transport.net;

import io.netty.handler.codec.http.HttpResponseStatus;

/** Why the file server refuses a request. The message is the body of its answer. */
final class FileRefusal extends Exception {
    private static final long serialVersionUID = 1;

    final transient HttpResponseStatus status;
    final SocketFault fault;

    FileRefusal(HttpResponseStatus status, SocketFault fault, String sentence) {
        super(sentence, null, false, false);
        this.status = status;
        this.fault = fault;
    }

    static FileRefusal forbidden(String sentence) {
        return new FileRefusal(HttpResponseStatus.FORBIDDEN, SocketFault.BAD_FILE_URL, sentence);
    }

    static FileRefusal spent() {
        return forbidden("This form has been used.");
    }

    static FileRefusal badUpload(String sentence) {
        return new FileRefusal(HttpResponseStatus.BAD_REQUEST, SocketFault.BAD_UPLOAD, sentence);
    }

    static FileRefusal tooMany(int limit) {
        return new FileRefusal(
                HttpResponseStatus.TOO_MANY_REQUESTS,
                SocketFault.TOO_MANY_TRANSFERS,
                "A player may have " + limit + " transfers at once.");
    }

    static FileRefusal diskFull() {
        return new FileRefusal(
                HttpResponseStatus.INSUFFICIENT_STORAGE,
                SocketFault.DISK_FULL,
                "The server's disk cannot take this file.");
    }
}
