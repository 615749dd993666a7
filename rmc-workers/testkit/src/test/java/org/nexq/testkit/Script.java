package org.nexq.testkit;

import java.util.function.Consumer;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Setup;

/** A plugin whose methods run what the test hands them. */
@Protocol(id = 150)
final class Script implements Plugin {
    Context context;
    Push<Fixtures.News> news;

    private final Consumer<Setup> more;
    private final ThreadLocal<Consumer<Call>> next = new ThreadLocal<>();

    Script() {
        this(setup -> {});
    }

    Script(Consumer<Setup> more) {
        this.more = more;
    }

    @Override
    public String name() {
        return "script";
    }

    @Override
    public void setup(Setup setup) {
        context = setup.context();
        news = setup.push(Fixtures.News.class);
        setup.serve(this);
        more.accept(setup);
    }

    @Method(1)
    void blocking(Call call) {
        next.get().accept(call);
    }

    @Method(value = 2, nonBlocking = true)
    void nonBlocking(Call call) {
        next.get().accept(call);
    }

    /** Runs the code as the handler of a call by this player. */
    void run(TestPlayer player, Consumer<Call> handler) {
        next.set(handler);
        player.call("Script.Blocking");
    }

    void runNonBlocking(TestPlayer player, Consumer<Call> handler) {
        next.set(handler);
        player.call("Script.NonBlocking");
    }
}
