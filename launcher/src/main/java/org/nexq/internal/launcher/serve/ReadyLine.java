package org.nexq.internal.launcher.serve;

import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.ListenConfig;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Release;
import org.nexq.model.Dialect;
import org.slf4j.Logger;

/** The one line that a server prints on standard output, for people and for scripts that wait for it. */
public final class ReadyLine {
    private ReadyLine() {}

    public static void print(Config config) {
        var line = new StringBuilder("ready: ");
        int games = config.games().size();
        line.append(games == 0 ? addresses(config, config.hosted().get(0)) : games + (games == 1 ? " game" : " games"));
        ListenConfig listen = config.listen();
        listen.adminPort().ifPresent(port -> line.append(", dashboard ").append(url("http", listen.adminHost(), port)));
        config.hosted().forEach(game -> describe(config, game));
        Logging.flush();
        System.out.println(line);
    }

    private static String addresses(Config config, GameConfig game) {
        ListenConfig listen = game.listen();
        String host = listen.publicHost();
        var text = new StringBuilder();
        if (game.game().dialect().version() == Dialect.Version.LITE) {
            text.append(url(listen.tls() ? "wss" : "ws", host, listen.authPort()));
        } else {
            text.append("auth ").append(url("udp", host, listen.authPort()));
            text.append(", secure ").append(url("udp", host, listen.securePort()));
        }

        listen.hppPort().ifPresent(port -> text.append(", HPP ").append(listen.httpUrl(port)));
        config.objectPort(game).ifPresent(port -> text.append(", files ").append(listen.httpUrl(port)));
        return text.toString();
    }

    /** Standard output does not reach {@code log.file}, which should say when a server started, and as what. */
    private static void describe(Config config, GameConfig game) {
        Logger log = game.logger("nexq");
        log.info(
                "Version {} is serving NEX {}{}.",
                Release.version(),
                game.game().nexVersion(),
                game.isNamed() ? " on " + addresses(config, game) : "");
        if (game.accounts() == null && game.demo().accounts()) {
            log.info("The config names no accounts, so the demo's can log in: demo and demo2.");
        }
    }

    private static String url(String scheme, String host, int port) {
        return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
