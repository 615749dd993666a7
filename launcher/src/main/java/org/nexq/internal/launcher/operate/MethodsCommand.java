package org.nexq.internal.launcher.operate;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.launcher.inspect.call.ServedMethods;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "methods", description = "List the methods that the config serves, and by which plugin.")
public final class MethodsCommand extends NexqCommand {
    @Mixin
    ConfigOptions configOptions = new ConfigOptions();

    @Mixin
    GameOption game = new GameOption();

    @Option(names = "--json", description = "Print one JSON list.")
    boolean json;

    /** Its names are those of {@code --json}, which are public. */
    record Row(
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String game,
            String id,
            int protocolId,
            int methodId,
            String name,
            String plugin,
            List<String> endpoints) {
        static Row of(String game, ServedMethod served) {
            MethodSignature method = served.signature();
            return new Row(
                    game,
                    method.ids(),
                    method.protocol(),
                    method.method(),
                    served.name(),
                    served.plugin(),
                    method.endpoints().stream()
                            .sorted()
                            .map(endpoint -> endpoint.name().toLowerCase(Locale.ROOT))
                            .toList());
        }
    }

    @Override
    protected void run() {
        Config config = configOptions.load(dir.existing());
        List<Row> rows = new ArrayList<>();
        var warnings = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        try (ServedMethods served = ServedMethods.load(config, game.filter(config), dir.existing(), warnings)) {
            served.games()
                    .forEach(each -> each.host()
                            .routes()
                            .forEach(route -> rows.add(Row.of(each.config().name(), route))));
        }
        if (json) {
            System.out.writeBytes(ControlProtocol.line(rows));
            return;
        }
        Table table = new Table(Table.GAME, "<ID", "<METHOD", "<PLUGIN", "<ENDPOINTS");
        rows.forEach(row -> table.add(
                ScreenLine.Tone.PLAIN,
                row.game(),
                row.id(),
                row.name(),
                row.plugin(),
                String.join(", ", row.endpoints())));
        table.print();
    }
}
