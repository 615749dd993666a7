package org.nexq.plugins.friends;

import org.nexq.model.Inline;
import org.nexq.model.Pid;
import org.nexq.model.Secret;

/** The reply of NintendoCreateAccount: the pid, and its HMAC-MD5 under the request's key, in hex. */
@Inline
public record AccountCreationReply(@Pid long pid, @Secret String hmac) {}
