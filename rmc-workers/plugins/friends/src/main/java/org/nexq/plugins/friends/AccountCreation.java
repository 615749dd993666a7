package org.nexq.plugins.friends;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.nexq.api.Account;
import org.nexq.api.Accounts;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.TokenValidator;
import org.nexq.model.AnyData;
import org.nexq.model.Data;
import org.nexq.model.Max;
import org.nexq.model.Secret;
import org.nexq.model.U32;

/**
 * A new console's first call, which it makes as the guest. The account exists already, at whoever issued the token, so this
 * only tells the console its pid.
 */
@Protocol(id = 25, name = "AccountManagement")
final class AccountCreation {
    private record NintendoCreateAccountData(
            WiiU.NnaInfo info, @Secret String token) implements Data {}

    private final Context context;

    AccountCreation(Context context) {
        this.context = context;
    }

    @Method(27)
    AccountCreationReply nintendoCreateAccount(
            Call call,
            @Max(256) String name,
            @Max(256) @Secret String key,
            @U32 long groups,
            String email,
            @Secret AnyData data) {
        Optional<NintendoCreateAccountData> wiiU = Optional.of(data)
                .filter(holder -> holder.is(NintendoCreateAccountData.class))
                .map(holder -> holder.as(NintendoCreateAccountData.class));
        long pid = context.hook(TokenValidator.class)
                .map(validator -> wiiU.isPresent() ? validator.validate(wiiU.get().token) : validator.validate(data))
                .orElseGet(() -> withoutToken(
                        call, name, wiiU.map(each -> each.info.basic().pid())));
        return new AccountCreationReply(pid, hmac(key, pid));
    }

    /** Without a validator the token cannot be checked. The reply grants nothing, so the request's claim is trusted. */
    private long withoutToken(Call call, String name, Optional<Long> claimed) {
        Accounts accounts = context.hook(Accounts.class).orElseThrow();
        return accounts.byName(name)
                .or(() -> name.matches("\\d{1,10}") ? accounts.byPid(Long.parseLong(name)) : Optional.empty())
                .or(() -> claimed.flatMap(accounts::byPid))
                .map(Account::pid)
                .orElseGet(() -> Refusal.requirePlayer(call));
    }

    private static String hmac(String key, long pid) {
        try {
            Mac mac = Mac.getInstance("HmacMD5");
            // The JDK refuses an empty key, which HMAC pads to the same as one zero byte.
            mac.init(new SecretKeySpec(
                    key.isEmpty() ? new byte[1] : key.getBytes(StandardCharsets.UTF_8), mac.getAlgorithm()));
            return HexFormat.of()
                    .formatHex(mac.doFinal(ByteBuffer.allocate(Integer.BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putInt((int) pid)
                            .array()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
