package org.nexq.model;

/** The base of every message between players. NEX 4 moved the recipient from the middle into a structure at the end. */
public record UserMessage(
        @U32 long id,
        @Before("4.0") @U32 long recipientId,
        @Before("4.0") int recipientType,
        @U32 long parentId,
        @Pid long sender,
        DateTime receptionTime,
        @U32 long lifeTime,
        @U32 long flags,
        String subject,
        String senderName,
        @Since("4.0") Recipient recipient)
        implements Data {

    /** A player, if the type is 1, or a gathering, if it is 2. */
    public record Recipient(int type, @Pid long pid, @U32 long gatheringId) {
        /** The type of a player. */
        public static final int PLAYER = 1;

        /** The type of a gathering. */
        public static final int GATHERING = 2;
    }

    /** A message with text. */
    public record TextMessage(@Base UserMessage base, String text) {}

    /** A message with bytes. */
    public record BinaryMessage(
            @Base UserMessage base, @QBuffer byte[] data) {}

    /** Returns the recipient from whichever place this version has it in. */
    public Recipient addressee() {
        return recipientType == 0 ? recipient : new Recipient(recipientType, recipientId, recipientId);
    }

    /** Returns a copy with the sender and the time, which only the server may set. */
    public UserMessage from(long pid, DateTime now) {
        String name = Long.toUnsignedString(pid);
        return new UserMessage(
                id, recipientId, recipientType, parentId, pid, now, lifeTime, flags, subject, name, recipient);
    }
}
