package org.nexq.internal.kerberos;

/** A ticket that gets nobody in. It has no stack trace, since anybody can send one. */
public final class TicketException extends Exception {
    private static final long serialVersionUID = 1;

    public enum Reason {
        MALFORMED("the ticket is malformed"),
        WRONG_KEY("the ticket was sealed with another key or password"),
        EXPIRED("the ticket has expired"),
        FROM_THE_FUTURE("the ticket is dated in the future"),
        WRONG_PID("the ticket is another player's");

        private final String sentence;

        Reason(String sentence) {
            this.sentence = sentence;
        }
    }

    private final Reason reason;

    TicketException(Reason reason) {
        super(reason.sentence, null, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
