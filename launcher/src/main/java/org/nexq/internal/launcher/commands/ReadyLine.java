package org.nexq.internal.launcher.commands;

import org.nexq.internal.config.Config;
import org.nexq.internal.config.ListenConfig;
import org.nexq.internal.log.Logging;
import org.nexq.model.Dialect;

/** The one line that a server prints on standard output, for people and for scripts that wait for it. */
public final class ReadyLine {
    private ReadyLine() {}

    public static void print(Config config) {
        ListenConfig listen = config.listen();
        String host = listen.publicHost();
        var line = new StringBuilder("ready: ");
        if (config.game().dialect().version() == Dialect.Version.LITE) {
            line.append(url(listen.tls() ? "wss" : "ws", host, listen.authPort()));
        } else {
            line.append("auth ").append(url("udp", host, listen.authPort()));
            line.append(", secure ").append(url("udp", host, listen.securePort()));
        }
        String hpp = listen.certificate() == null ? "http" : "https";
        listen.hppPort().ifPresent(port -> line.append(", HPP ").append(url(hpp, host, port)));
        listen.adminPort().ifPresent(port -> line.append(", dashboard ").append(url("http", listen.adminHost(), port)));
        Logging.flush();
        System.out.println(line);
    }

    private static String url(String scheme, String host, int port) {
        return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
