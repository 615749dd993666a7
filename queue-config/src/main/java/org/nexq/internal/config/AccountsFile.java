package org.nexq.internal.config;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The accounts file: a YAML list of {@code {pid, password, name}}. Every value is text as it was typed. */
public final class AccountsFile {
    /** What stands in when the config names no file. Their passwords are in the README. */
    public static final List<Entry> DEMO = List.of(new Entry(1000, "demo", "demo"), new Entry(1001, "demo2", "demo2"));

    /** One account. The pid is unsigned. */
    public record Entry(long pid, String name, String password) {
        @Override
        public String toString() {
            return name + " (" + Long.toUnsignedString(pid) + ")";
        }
    }

    record Typed(String pid, String password, @Nullable String name) {}

    private AccountsFile() {}

    /** The accounts that a config asks for: its file's, the demo's, or none. */
    public static List<Entry> load(Config config) {
        Path file = config.accounts();
        if (file != null) {
            return read(file, file);
        }
        return config.demo().accounts() ? DEMO : List.of();
    }

    /** Reads a file, or a copy of it, and calls it {@code origin} in messages. No two entries share a pid or a name. */
    public static List<Entry> read(Path file, Path origin) {
        Value document = YamlReader.readFile(file, origin.toString(), null);
        if (document instanceof Value.Absent) {
            LoggerFactory.getLogger(AccountsFile.class).warn("{} lists no accounts", origin);
            return List.of();
        }
        if (!(document instanceof Value.Sequence list)) {
            throw new ConfigException(
                    document.place(), "accounts must be a list, each like \"- {pid: 1000, password: secret}\"");
        }
        Binder binder = new Binder(file);
        Map<String, String> places = new HashMap<>();
        List<Entry> entries = new ArrayList<>();
        for (Value item : list.items()) {
            if (!(item instanceof Value.Absent)) {
                if (item.child("password") instanceof Value.Absent empty) {
                    throw new ConfigException(
                            empty.place(), "password is empty; put quotes around one that starts with #");
                }
                Entry entry = entry(binder.bind(item, "", Typed.class, null), item);
                claim(places, "pid " + Long.toUnsignedString(entry.pid()), item);
                claim(places, "name " + entry.name(), item);
                entries.add(entry);
            }
        }
        return List.copyOf(entries);
    }

    private static Entry entry(Typed typed, Value item) {
        String digits = typed.pid().strip();
        BigInteger pid = digits.matches("\\d+") ? new BigInteger(digits) : BigInteger.ZERO;
        if (pid.signum() == 0 || pid.bitLength() > Long.SIZE) {
            throw new ConfigException(
                    item.placeOf(List.of("pid")),
                    "pid must be a whole number above 0 that fits 64 bits, not \"" + typed.pid() + '"');
        } else if (typed.password().isEmpty()) {
            throw new ConfigException(item.placeOf(List.of("password")), "password must not be empty");
        }
        String name = typed.name();
        return new Entry(pid.longValue(), name == null || name.isEmpty() ? pid.toString() : name, typed.password());
    }

    private static void claim(Map<String, String> places, String what, Value item) {
        String first = places.put(what, item.place());
        if (first != null) {
            throw new ConfigException(item.place(), "the " + what + " is already taken, at " + first);
        }
    }
}
