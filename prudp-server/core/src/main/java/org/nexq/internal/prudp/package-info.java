/**
 * The PRUDP connection state machine, for servers and clients. It has no sockets, threads or clock: bytes and the time
 * come in through a {@link org.nexq.internal.prudp.PrudpEngine}, and bytes leave through a
 * {@link org.nexq.internal.prudp.Link}.
 */
@NullMarked
package org.nexq.internal.prudp;

import org.jspecify.annotations.NullMarked;
