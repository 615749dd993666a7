package org.nexq.internal.launcher.inspect.call;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.client.NexClient;
import org.nexq.client.NexClientException;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.launcher.inspect.trace.JsonValues;
import org.nexq.internal.launcher.options.Destination;
import org.nexq.internal.launcher.options.DestinationOptions;
import org.nexq.internal.process.Failure;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.model.DecodeException;
import org.nexq.model.Encoding;
import org.nexq.model.Game;
import org.nexq.model.NexException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "call",
        description = {
            "Log in as a client, make one call, and print the result as JSON.",
            "The config's plugins say how to encode it. Without a method, list those that they serve."
        },
        footer = {
            "%nExamples:",
            "  nexq call Greeter.Greet Ada",
            "  nexq call SecureConnection.Register '[\"prudp:/address=10.0.0.2;port=9103\"]'",
            "  nexq call 96:3 --hex 04000000"
        },
        sortOptions = false)
public final class CallCommand implements Callable<Integer> {
    @Parameters(index = "0", arity = "0..1", paramLabel = "METHOD", description = "Protocol.Method, or its ids: 150:1.")
    @Nullable
    String method;

    @Parameters(
            index = "1..*",
            paramLabel = "ARGUMENT",
            description = "Text as it is, bytes in hexadecimal, and lists and structures as JSON or YAML.")
    List<String> words = new ArrayList<>();

    @Option(names = "--hex", paramLabel = "BYTES", description = "Send these bytes, and print the reply's.")
    @Nullable
    String hex;

    @Option(names = "--user", paramLabel = "NAME", description = "Who logs in (default: the config's first account).")
    @Nullable
    String user;

    @Option(
            names = "--password",
            paramLabel = "PASSWORD",
            description = "The password (default: $NEXQ_PASSWORD, or the one in the config's accounts).")
    @Nullable
    String password = System.getenv("NEXQ_PASSWORD");

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "Show this token at login, for a server that checks them (default: $NEXQ_TOKEN).")
    @Nullable
    String token = System.getenv("NEXQ_TOKEN");

    @Option(names = "--no-login", description = "Call the authentication endpoint, as nobody.")
    boolean noLogin;

    @Mixin
    DestinationOptions destinationOptions = new DestinationOptions();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    public Integer call() {
        Destination server = destinationOptions.resolve();
        if (hex != null && (method == null || !words.isEmpty())) {
            throw Failure.usage("--hex takes a method and no arguments.");
        }
        try {
            Matcher ids = ServedMethods.IDS.matcher(method == null ? "" : method);
            if (hex != null && ids.matches() && !isVerbose(server)) {
                callByIds(server, Integer.parseInt(ids.group(1)), Integer.parseInt(ids.group(2)), bytes(hex));
            } else {
                callDeclared(server);
            }
            return 0;
        } catch (NexClientException e) {
            throw Failure.runtime(e.getMessage() + " On the server, 'nexq doctor' says why clients have failed.");
        } catch (NexException e) {
            throw Failure.runtime("The server answered " + e.result() + ".");
        } catch (DecodeException e) {
            throw Failure.runtime("The reply does not decode, so the server's game settings or plugins may differ: "
                    + e.getMessage() + ".");
        }
    }

    /** Needs no plugin, so it reaches any server. */
    private void callByIds(Destination server, int protocol, int methodId, byte[] parameters) {
        if (protocol > 0xFFFF) {
            throw Failure.usage("A protocol id is at most 65535, not " + protocol + ".");
        }
        try (NexClient client = noLogin ? server.connector().connect() : logIn(server)) {
            if (RmcMessage.isOneWay(protocol)) {
                client.send(protocol, methodId, parameters);
            } else {
                out().println(HexFormat.of().formatHex(client.call(protocol, methodId, parameters)));
            }
        }
    }

    private void callDeclared(Destination server) {
        try (ServedMethods served = ServedMethods.load(
                server.server(),
                server::isFor,
                destinationOptions.state(),
                spec.commandLine().getErr())) {
            if (method == null) {
                served.all().forEach(each -> out().printf("%-9s %s%n", each.ids(), Arguments.usage(each)));
            } else {
                callDeclared(server, served, served.find(method));
            }
        }
    }

    private void callDeclared(Destination server, ServedMethods served, MethodSignature signature) {
        byte[] raw = hex == null ? null : bytes(hex);
        Function<Encoding, byte[]> arguments = raw == null ? served.arguments(signature, words)::encode : any -> raw;
        if (signature.oneWay() && isVerbose(server)) {
            throw Failure.usage("A one-way method cannot be called in a game with verbose RMC.");
        }
        boolean secure = !noLogin && signature.endpoints().contains(Endpoint.SECURE);
        try (NexClient client = secure ? logIn(server) : server.connector().connect()) {
            Encoding encoding = client.encoding(signature.protocol());
            byte[] parameters = arguments.apply(encoding);
            if (signature.oneWay()) {
                client.send(signature.protocol(), signature.method(), parameters);
                return;
            }
            String protocol = signature.protocolName();
            byte[] results = isVerbose(server)
                    ? client.call(protocol, protocol + "::" + signature.methodName(), parameters)
                    : client.call(signature.protocol(), signature.method(), parameters);
            if (raw != null) {
                out().println(HexFormat.of().formatHex(results));
            } else if (!signature.returnsVoid()) {
                Object value = signature.result().decode(results, encoding);
                out().println(JsonValues.line(signature.source().getAnnotatedReturnType(), value));
            }
        }
    }

    private NexClient logIn(Destination server) {
        Optional<AccountsFile.Entry> account = AccountsFile.load(server.config()).stream()
                .filter(entry -> user == null || entry.name().equals(user))
                .findFirst();
        String name =
                user != null ? user : account.map(AccountsFile.Entry::name).orElse(null);
        String secret = password != null
                ? password
                : account.map(AccountsFile.Entry::password).orElse(null);
        if (secret == null
                && token != null
                && server.config().game().nexVersion().atLeast(4, 0)) {
            secret = ""; // The login's reply holds the ticket's key.
        }
        if (name == null || secret == null) {
            throw Failure.usage("The config has no such account; give both --user and --password.");
        }
        return Destination.logIn(
                token == null ? server.connector() : server.connector().token(token), name, secret);
    }

    private static boolean isVerbose(Destination server) {
        return server.config().game().rmcFormat() == Game.RmcFormat.VERBOSE;
    }

    private static byte[] bytes(String hex) {
        try {
            return HexFormat.of().parseHex(hex.replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--hex needs pairs of hexadecimal digits, not '" + hex + "'.");
        }
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
