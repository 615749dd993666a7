package org.nexq.internal.front.transport.net;

/** Why a listener dropped something before the protocol core saw it, or after the core had sent it. */
enum SocketFault {
    DATAGRAM_TOO_LARGE,
    /** The kernel's send buffer was full, or it had no route. */
    DATAGRAM_NOT_SENT,
    HEALTH_CHECK_IGNORED,
    TOO_MANY_SOCKETS,
    TOO_MANY_SOCKETS_FROM_ADDRESS,
    HANDSHAKE_TIMEOUT,
    IDLE,
    /** A WebSocket frame or a file transfer stayed unfinished for too long. */
    MESSAGE_TIMEOUT,
    BAD_PROXY_HEADER,
    BAD_TLS,
    BAD_HTTP,
    HTTP_HEADERS_TOO_LARGE,
    HTTP_BODY_TOO_LARGE,
    /** The buffers of all sockets together were at their limit, and this one's address held the most. */
    HTTP_BUFFERS_FULL,
    BAD_HPP_SIGNATURE,
    BAD_WEBSOCKET,
    WEBSOCKET_FRAME_TOO_LARGE,
    SLOW_READER,
    /** A file's URL was not signed, or was expired or spent, or the file is gone. */
    BAD_FILE_URL,
    BAD_UPLOAD,
    TOO_MANY_TRANSFERS,
    DISK_FULL
}
