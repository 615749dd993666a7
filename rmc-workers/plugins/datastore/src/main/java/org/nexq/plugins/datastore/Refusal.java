package org.nexq.plugins.datastore;

import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** The protocol's errors. */
enum Refusal {
    INVALID_ARGUMENT("InvalidArgument"),
    PERMISSION_DENIED("PermissionDenied"),
    NOT_FOUND("NotFound"),
    UNDER_REVIEW("UnderReviewing"),
    EXPIRED("Expired"),
    OVER_CAPACITY("OverCapacity"),
    NOT_ALLOWED("OperationNotAllowed"),
    INVALID_PASSWORD("InvalidPassword"),
    VALUE_NOT_EQUAL("ValueNotEqual");

    private final int code;

    Refusal(String name) {
        code = ResultCode.named("DataStore::" + name).code();
    }

    NexException because(String reason) {
        return new NexException(new ResultCode(code), reason);
    }

    void unless(boolean condition, String reason) {
        if (!condition) {
            throw because(reason);
        }
    }
}
