/**
 * The sockets that clients reach: UDP, WebSocket and HPP. Datagrams are read and written on the front's own loop. TCP
 * and TLS run on other threads, which hand over what they have decoded.
 */
@NullMarked
package org.nexq.internal.front.net;

import org.jspecify.annotations.NullMarked;
