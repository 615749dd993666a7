package org.nexq.plugins.matchmaking;

import org.nexq.model.Pid;
import org.nexq.model.U16;

/** A participant, with what they said on joining. The name is the pid in decimal, and {@code seats} includes their guests. */
public record ParticipantDetails(
        @Pid long pid, String name, String message, @U16 int seats) {}
