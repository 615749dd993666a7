package org.nexq.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/**
 * The outcome of a call, NEX's {@code Result}. The common codes are constants, and {@link #named} knows the rest.
 *
 * @param code the 32 bits on the wire, of which the highest marks an error
 */
public record ResultCode(int code) {
    /** The code for success, which is not zero. */
    public static final ResultCode SUCCESS = new ResultCode(0x00010001);
    /** A failure with no better name. */
    public static final ResultCode CORE_UNKNOWN = new ResultCode(0x80010001);
    /** The protocol or method is not served. */
    public static final ResultCode CORE_NOT_IMPLEMENTED = new ResultCode(0x80010002);
    /** The call was cut short, with an unknown outcome. */
    public static final ResultCode CORE_OPERATION_ABORTED = new ResultCode(0x80010004);
    /** The handler failed. */
    public static final ResultCode CORE_EXCEPTION = new ResultCode(0x80010005);
    /** The caller may not use this method. */
    public static final ResultCode CORE_ACCESS_DENIED = new ResultCode(0x80010006);
    /** An index is out of range. */
    public static final ResultCode CORE_INVALID_INDEX = new ResultCode(0x80010008);
    /** The parameters do not decode, or break a limit. */
    public static final ResultCode CORE_INVALID_ARGUMENT = new ResultCode(0x8001000A);
    /** The deadline passed, with an unknown outcome. */
    public static final ResultCode CORE_TIMEOUT = new ResultCode(0x8001000B);
    /** The reply is too large. */
    public static final ResultCode CORE_BUFFER_OVERFLOW = new ResultCode(0x8001000F);
    /** Something that the server relies on failed. */
    public static final ResultCode CORE_SYSTEM_ERROR = new ResultCode(0x80010012);
    /** No connection could be made. */
    public static final ResultCode RENDEZVOUS_CONNECTION_FAILURE = new ResultCode(0x80030001);
    /** The caller has not logged in. */
    public static final ResultCode RENDEZVOUS_NOT_AUTHENTICATED = new ResultCode(0x80030002);
    /** No account has that name. */
    public static final ResultCode RENDEZVOUS_INVALID_USERNAME = new ResultCode(0x80030064);
    /** The password is wrong. */
    public static final ResultCode RENDEZVOUS_INVALID_PASSWORD = new ResultCode(0x80030065);
    /** The account is banned. */
    public static final ResultCode RENDEZVOUS_ACCOUNT_DISABLED = new ResultCode(0x80030067);
    /** No account has that pid. */
    public static final ResultCode RENDEZVOUS_INVALID_PID = new ResultCode(0x8003006B);
    /** No gathering has that id. */
    public static final ResultCode RENDEZVOUS_INVALID_GID = new ResultCode(0x8003006D);
    /** It exists already. */
    public static final ResultCode RENDEZVOUS_DUPLICATE_ENTRY = new ResultCode(0x80030070);
    /** The session does not exist, or no longer. */
    public static final ResultCode RENDEZVOUS_SESSION_VOID = new ResultCode(0x80030073);
    /** The gathering has too few free seats. */
    public static final ResultCode RENDEZVOUS_SESSION_FULL = new ResultCode(0x800300C8);
    /** The community's password is wrong. */
    public static final ResultCode RENDEZVOUS_INVALID_GATHERING_PASSWORD = new ResultCode(0x800300C9);
    /** The community takes no members at this time. */
    public static final ResultCode RENDEZVOUS_WITHOUT_PARTICIPATION_PERIOD = new ResultCode(0x800300CA);
    /** The caller owns too many communities. */
    public static final ResultCode RENDEZVOUS_PERSISTENT_GATHERING_CREATION_MAX = new ResultCode(0x800300CB);
    /** The caller is in too many communities. */
    public static final ResultCode RENDEZVOUS_PERSISTENT_GATHERING_PARTICIPATION_MAX = new ResultCode(0x800300CC);
    /** A participant has blocked the caller. */
    public static final ResultCode RENDEZVOUS_DENIED_BY_PARTICIPANTS = new ResultCode(0x800300CD);
    /** The caller has blocked a participant. */
    public static final ResultCode RENDEZVOUS_PARTICIPANT_IN_BLACK_LIST = new ResultCode(0x800300CE);
    /** The server is down for maintenance. */
    public static final ResultCode RENDEZVOUS_GAME_SERVER_MAINTENANCE = new ResultCode(0x800300CF);
    /** The connection has ended. */
    public static final ResultCode RENDEZVOUS_CONNECTION_DISCONNECTED = new ResultCode(0x800300D2);
    /** The call makes no sense in the present state. */
    public static final ResultCode RENDEZVOUS_INVALID_OPERATION = new ResultCode(0x800300D3);
    /** The player is not in the gathering. */
    public static final ResultCode RENDEZVOUS_NOT_PARTICIPATED_GATHERING = new ResultCode(0x800300D4);
    /** The session's user password is wrong. */
    public static final ResultCode RENDEZVOUS_MATCHMAKE_SESSION_USER_PASSWORD_UNMATCH = new ResultCode(0x800300D5);
    /** The session's system password is wrong. */
    public static final ResultCode RENDEZVOUS_MATCHMAKE_SESSION_SYSTEM_PASSWORD_UNMATCH = new ResultCode(0x800300D6);
    /** The player is not online. */
    public static final ResultCode RENDEZVOUS_USER_IS_OFFLINE = new ResultCode(0x800300D7);
    /** The player is in the gathering already. */
    public static final ResultCode RENDEZVOUS_ALREADY_PARTICIPATED_GATHERING = new ResultCode(0x800300D8);
    /** That is for somebody else to do. */
    public static final ResultCode RENDEZVOUS_PERMISSION_DENIED = new ResultCode(0x800300D9);
    /** That is for friends only. */
    public static final ResultCode RENDEZVOUS_NOT_FRIEND = new ResultCode(0x800300DA);
    /** The session takes no more players. */
    public static final ResultCode RENDEZVOUS_SESSION_CLOSED = new ResultCode(0x800300DB);
    /** The store cannot be reached. */
    public static final ResultCode RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE = new ResultCode(0x800300DC);
    /** The unique id or its password is wrong. */
    public static final ResultCode RENDEZVOUS_INVALID_UNIQUE_ID = new ResultCode(0x800300DD);
    /** The server is overloaded, or a quota is used up. */
    public static final ResultCode RENDEZVOUS_LIMIT_EXCEEDED = new ResultCode(0x800300DF);
    /** An HPP request's password signature is wrong. */
    public static final ResultCode PYTHON_CORE_VALIDATION_ERROR = new ResultCode(0x8004000A);
    /** A ranking parameter is out of range. */
    public static final ResultCode RANKING_INVALID_ARGUMENT = new ResultCode(0x80670002);
    /** The score could not be registered. */
    public static final ResultCode RANKING_REGISTRATION_ERROR = new ResultCode(0x80670003);
    /** There is no such score or data. */
    public static final ResultCode RANKING_NOT_FOUND = new ResultCode(0x80670005);
    /** The score is not acceptable. */
    public static final ResultCode RANKING_INVALID_SCORE = new ResultCode(0x80670006);
    /** The common data is too large. */
    public static final ResultCode RANKING_INVALID_DATA_SIZE = new ResultCode(0x80670007);
    /** The score is somebody else's. */
    public static final ResultCode RANKING_PERMISSION_DENIED = new ResultCode(0x80670009);
    /** The token is malformed. */
    public static final ResultCode AUTHENTICATION_TOKEN_PARSE_ERROR = new ResultCode(0x80680002);
    /** The token is too old. */
    public static final ResultCode AUTHENTICATION_TOKEN_EXPIRED = new ResultCode(0x80680006);
    /** The token is not valid. */
    public static final ResultCode AUTHENTICATION_VALIDATION_FAILED = new ResultCode(0x80680007);
    /** A login parameter is wrong. */
    public static final ResultCode AUTHENTICATION_INVALID_PARAM = new ResultCode(0x80680008);
    /** The token is another player's. */
    public static final ResultCode AUTHENTICATION_PRINCIPAL_ID_UNMATCHED = new ResultCode(0x80680009);
    /** Logins are off for maintenance. */
    public static final ResultCode AUTHENTICATION_UNDER_MAINTENANCE = new ResultCode(0x8068000B);

    /**
     * Returns the error that has a name such as {@code DataStore::NotFound}.
     *
     * @throws IllegalArgumentException if none has
     */
    public static ResultCode named(String name) {
        ResultCode found = Names.CODES.get(name);
        if (found == null) {
            throw new IllegalArgumentException("no result code is named " + name);
        }
        return found;
    }

    /** Whether this is an error. */
    public boolean isError() {
        return code < 0;
    }

    /** Returns {@code Success}, an error's name such as {@code Core::Timeout}, or else the code in hexadecimal. */
    public String name() {
        String name = equals(SUCCESS) ? "Success" : Names.NAMES.get(this);
        return name != null ? name : String.format("0x%08X", code);
    }

    @Override
    public String toString() {
        return name();
    }

    /** Loaded at first use: a server that only sends codes never needs it. */
    private static final class Names {
        static final Map<ResultCode, String> NAMES = new HashMap<>();
        static final Map<String, ResultCode> CODES = new HashMap<>();

        static {
            Properties table = new Properties();
            try (InputStream in = ResultCode.class.getResourceAsStream("result-codes.properties")) {
                table.load(Objects.requireNonNull(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            for (String hex : table.stringPropertyNames()) {
                ResultCode result = new ResultCode(Integer.parseUnsignedInt(hex, 16));
                NAMES.put(result, table.getProperty(hex));
                CODES.put(table.getProperty(hex), result);
            }
        }
    }
}
