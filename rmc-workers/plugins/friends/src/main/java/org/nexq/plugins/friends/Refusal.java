package org.nexq.plugins.friends;

import org.nexq.api.Call;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** The protocols' errors. */
enum Refusal {
    INVALID_PRINCIPAL_ID("InvalidPrincipalID"),
    INVALID_ACCOUNT("InvalidAccount"),
    ALREADY_FRIENDS("FriendAlreadyAdded"),
    BLOCKED_BY_CALLER("BlacklistedByMe"),
    REQUESTS_REFUSED("FriendRequestBlocked"),
    OWN_LIST_FULL("MyFriendListLimitExceed"),
    OTHER_LIST_FULL("FriendNumMax"),
    BLOCK_LIST_FULL("SizeLimitExceeded"),
    NO_SUCH_REQUEST("InvalidMessageID"),
    NOT_A_FRIEND("NotInMyFriendList"),
    NOT_BLOCKED("NotInMyBlacklist");

    private static final long GUEST = 100;

    private final String name;

    Refusal(String name) {
        this.name = name;
    }

    /** Returns the caller's pid. Anybody can be the guest, who is there only to create an account. */
    static long requirePlayer(Call call) {
        INVALID_ACCOUNT.unless(call.caller().pid() != GUEST);
        return call.caller().pid();
    }

    NexException exception() {
        return new NexException(ResultCode.named("FPD::" + name));
    }

    void unless(boolean condition) {
        if (!condition) {
            throw exception();
        }
    }
}
