package org.nexq.system.trace;

import java.util.List;
import java.util.Map;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Setup;
import org.nexq.model.Secret;
import org.nexq.model.U64;

/** A plugin with a bug, secrets and a push. */
@Protocol(id = Shop.PROTOCOL)
public final class Shop implements Plugin {
    static final int PROTOCOL = 160;
    static final int BUY = 1;
    static final int RENAME = 2;

    public record Card(
            String holder, @Secret String pin, @Secret byte[] key) {}

    public record Order(String item, int count, List<Card> cards) {}

    public record Receipt(@U64 long each, @Secret String voucher, Map<String, Integer> items) {}

    @Protocol(id = 161)
    public interface Till {
        @Method(1)
        void rang(String item, @Secret String voucher);
    }

    private Push<Till> till;

    @Override
    public String name() {
        return "shop";
    }

    @Override
    public void setup(Setup setup) {
        till = setup.push(Till.class);
        setup.serve(this);
    }

    @Method(BUY)
    public Receipt buy(Call call, Order order) {
        String voucher = "voucher-4711";
        till.toPid(call.caller().pid()).rang(order.item(), voucher);
        return new Receipt(Long.divideUnsigned(-1, order.count()), voucher, Map.of(order.item(), order.count()));
    }

    @Method(RENAME)
    public void rename(String name) {}
}
