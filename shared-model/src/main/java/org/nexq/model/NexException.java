package org.nexq.model;

/** A call's failure with a result code. A handler throws it to answer with that error, and a client gets it back. */
public final class NexException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int code;

    /** Fails with {@code result}. */
    public NexException(ResultCode result) {
        this(result, "");
    }

    /** Fails with {@code result}. The detail is for logs and tests: only the code goes on the wire. */
    public NexException(ResultCode result, String detail) {
        super(detail);
        code = result.code() | Integer.MIN_VALUE;
    }

    /** The code, which is always an error. */
    public ResultCode result() {
        return new ResultCode(code);
    }

    @Override
    public String getMessage() {
        String detail = super.getMessage();
        return detail == null || detail.isEmpty() ? result().name() : result().name() + ": " + detail;
    }
}
