package org.nexq.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The structures whose layouts are hardest to express, as a plugin would declare them. */
final class Hard {
    private Hard() {}

    record Gathering(
            @U32 long id,
            @Pid long owner,
            @Pid long host,
            @U16 int min,
            @U16 int max,
            @U32 long policy,
            @U32 long policyArgument,
            int flags,
            int state,
            String description) {}

    record MatchmakeParam(Map<String, Variant> values) {}

    @WritesRevision(value = 1, since = "3.6")
    @WritesRevision(value = 2, since = "3.7")
    @WritesRevision(value = 3, since = "3.8")
    @WritesRevision(value = 0, since = "4.0")
    record MatchmakeSession(
            @Base Gathering gathering,
            @U32 long gameMode,
            List<@U32 Long> attributes,
            boolean open,
            @U32 long systemType,
            byte[] applicationBuffer,
            @U32 long participationCount,
            @Since("3.4") @U8 @Default("100") int progressScore,
            @Since("3.0") @Secret byte[] sessionKey,
            @Since("3.5") int option,
            @Revision(value = 1, orSince = "4.0") MatchmakeParam param,
            @Revision(value = 1, orSince = "4.0") DateTime started,
            @Revision(value = 2, orSince = "4.0") @Secret String userPassword,
            @Revision(value = 3, orSince = "4.0") @U32 long referGid,
            @Revision(value = 3, orSince = "4.0") boolean userPasswordEnabled,
            @Revision(value = 3, orSince = "4.0") boolean systemPasswordEnabled,
            @Since("4.0") String codeword) {}

    @WritesRevision(3)
    @WritesRevision(value = 0, since = "4.0")
    record DataStoreSearchParam(
            @U8 int searchTarget,
            List<@Pid Long> ownerIds,
            @U8 int ownerType,
            List<@Pid Long> destinationIds,
            @U16 int dataType,
            DateTime createdAfter,
            DateTime createdBefore,
            DateTime updatedAfter,
            DateTime updatedBefore,
            @U32 long referDataId,
            List<String> tags,
            @U8 int orderColumn,
            @U8 int order,
            ResultRange range,
            @U8 int option,
            @U32 long minimalRatingFrequency,
            @Revision(value = 1, orSince = "4.0") boolean useCache,

            @Revision(value = 3, orSince = "4.0") @Default("true")
            boolean totalCountEnabled,

            @Revision(value = 2, orSince = "4.0") List<@U16 Integer> dataTypes) {}

    record DataStoreCompleteUpdateParam(
            @U32(before = "3.0") @U64 long dataId,
            @U16(before = "3.0") @U32 long version,
            boolean success) {}

    record MessageRecipient(
            @Before("4.0") @U32 long id,
            @U32 long type,
            @Since("4.0") @Pid long pid,
            @Since("4.0") @U32 long gid) {}

    record UserMessage(
            @U32 long id,
            @Before("4.0") @U32 long recipientId,
            @Before("4.0") @U32 long recipientType,
            @U32 long parentId,
            @Pid long sender,
            DateTime received,
            @U32 long lifeTime,
            int flags,
            String subject,
            String senderName,
            @Since("4.0") MessageRecipient recipient)
            implements Data {}

    record TextMessage(@Base UserMessage message, String body) {}

    record AuthenticationInfo(
            @Secret String token,
            @U32 long ngsVersion,
            @U8 int tokenType,
            @U32 long serverVersion) implements Data {}

    record ValidateAndRequestTicketParam(
            @U32 long platform,
            String userName,
            AnyData extraData,
            boolean ignoreVersion,
            @U32 long nexVersion,
            @U32 long clientVersion,
            Optional<@U8 Integer> platformOfPid) {}

    @Inline
    record Created(@U32 long gid, @Since("3.0") byte[] sessionKey) {}

    interface Methods {
        Created createSession(Object call, String message, @Since("3.4") @U16 @Default("1") int participationCount);

        /** The legacy ranking's category is a list in NEX 1 and a number in NEX 2. */
        void deleteScore(
                @U32 long uniqueId, @Before("2.0") List<@U16 Integer> categories, @Since("2.0") @U32 long category);

        @Secret
        String login(String name, @Secret String token);
    }
}
