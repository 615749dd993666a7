package org.nexq.internal.launcher.inspect.decode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.nexq.internal.config.Config;
import org.nexq.internal.launcher.inspect.trace.Decoder;
import org.nexq.internal.launcher.inspect.trace.Output;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decode",
        description = {
            "Show the calls in a capture that Wireshark or tcpdump has saved.",
            "It needs no server. A config adds its own games and plugins to the catalogue's."
        },
        sortOptions = false)
public final class DecodeCommand extends NexqCommand {
    private static final int FRAMES_PER_UPDATE = 4096;
    private static final int STANDARD_OUTPUT = 1;

    @Parameters(paramLabel = "FILE", description = "A pcap or pcapng file.")
    Path file = Path.of("");

    @Option(
            names = "--password",
            paramLabel = "PID:PASSWORD",
            description = "A player's NEX password, which opens their secure connection. May be repeated.")
    List<String> passwords = new ArrayList<>();

    @Option(names = "--json", description = "Print one JSON object a line.")
    boolean json;

    @Option(names = "--reveal", description = "Show all bytes as hex, also those that might hold a secret.")
    boolean reveal;

    @Mixin
    ConfigOptions configOptions = new ConfigOptions();

    @Mixin
    GameOption game = new GameOption();

    private boolean wanted = true;

    @Override
    protected void run() throws IOException {
        // What the plugins have to say at set-up is for a server's log.
        Logging.setLevel("root", "error");
        Map<Long, String> byPid = parsePasswords();
        Config config = configOptions.load();
        try (CaptureFile capture = CaptureFile.open(file)) {
            if (!Datagram.reads(capture.linkType())) {
                throw Failure.usage(file + " has the link type " + capture.linkType()
                        + "; capture on Ethernet, on loopback or on the device any.");
            }
            ProgressBar progress = new ProgressBar(Files.size(file));
            Consumer<String> notes = sentence -> {
                progress.erase();
                Output.warn(sentence);
            };
            try (GameLibrary library = new GameLibrary(config, game.filter(config), notes)) {
                decode(capture, library, byPid, progress).forEach(notes);
            }
            progress.erase();
            reportDamage(capture);
        }
    }

    private List<String> decode(
            CaptureFile capture, GameLibrary library, Map<Long, String> byPid, ProgressBar progress) {
        Output output = new Output(new Decoder(library::hostOf, reveal), json);
        boolean sharesTerminal = Libpcap.isatty(STANDARD_OUTPUT) == 1;
        CaptureDecoder decoder =
                new CaptureDecoder(library.games(), byPid, known -> library.hostOf(known.name()), exchange -> {
                    if (sharesTerminal) {
                        progress.erase();
                    }
                    wanted &= output.add(exchange) && (!sharesTerminal || output.flush());
                });
        int linkType = capture.linkType();
        for (CaptureFile.Frame frame = capture.next(); frame != null && wanted; frame = capture.next()) {
            Datagram datagram = Datagram.of(linkType, frame.time(), frame.bytes());
            if (datagram != null) {
                decoder.receive(datagram);
            } else if (frame.shortened()) {
                decoder.count(CaptureDecoder.Loss.SHORTENED);
            }
            if (capture.frames() % FRAMES_PER_UPDATE == 0) {
                progress.show(capture.position());
            }
        }
        progress.show(capture.position());
        List<String> problems = decoder.finish(capture.damage().isEmpty());
        return output.flush() ? problems : List.of();
    }

    private void reportDamage(CaptureFile capture) throws IOException {
        Optional<String> damage = capture.damage();
        String place = " packet " + (capture.frames() + 1) + ", at byte " + capture.position();
        if (damage.isPresent() && capture.position() < Files.size(file)) {
            throw Failure.runtime(file + " cannot be read from" + place + ": " + damage.get() + ".");
        } else if (damage.isPresent()) {
            Output.warn(file + " is cut off: it ends inside" + place + ". All calls before that are shown.");
        }
    }

    private Map<Long, String> parsePasswords() {
        Map<Long, String> byPid = new HashMap<>();
        for (String typed : passwords) {
            int colon = typed.indexOf(':');
            try {
                byPid.put(
                        Long.parseUnsignedLong(
                                typed.substring(0, Math.max(0, colon)).strip()),
                        typed.substring(colon + 1));
            } catch (NumberFormatException e) {
                throw Failure.usage("--password takes a pid, a colon and the password, as in 1750000000:secret.");
            }
        }
        return byPid;
    }
}
