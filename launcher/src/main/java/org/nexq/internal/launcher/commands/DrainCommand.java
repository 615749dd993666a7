package org.nexq.internal.launcher.commands;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.FrontRequest;
import org.nexq.internal.control.FrontStatus;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.options.Times;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drain",
        description = {
            "Take this node out of the rotation of logins, and wait for its players to leave.",
            "The node keeps running; stop it afterwards, or put it back with --cancel."
        })
public final class DrainCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Times.class,
            description = "Give up, with exit code 1, after a time such as 10m.")
    @Nullable
    Duration timeout;

    @Option(names = "--cancel", description = "Put the node back into the rotation.")
    boolean cancel;

    @Override
    public Integer call() throws InterruptedException {
        long patienceNs = timeout == null ? Long.MAX_VALUE : timeout.toNanos();
        var server = new RunningServer(dir.existing());
        server.askFront(new FrontRequest.Drain(!cancel), Boolean.class);
        System.out.println(cancel ? "This node takes new players again." : awaitEmpty(server, patienceNs));
        return 0;
    }

    private static String awaitEmpty(RunningServer server, long patienceNs) throws InterruptedException {
        long startNs = System.nanoTime();
        int shown = 0;
        for (FrontStatus.Front front = server.status().front();
                front.online() > 0;
                front = server.status().front()) {
            String players = front.online() + (front.online() == 1 ? " player" : " players");
            if (!front.draining()) {
                throw Failure.runtime("The drain was cancelled with " + players + " still online.");
            } else if (System.nanoTime() - startNs >= patienceNs) {
                throw Failure.runtime("The time is up with " + players + " still online; the node keeps draining.");
            } else if (front.online() != shown) {
                System.out.println("Waiting for " + players + " to leave.");
                shown = front.online();
            }
            Thread.sleep(500);
        }
        return "Drained: no player is online on this node.";
    }
}
