package org.nexq.internal.config;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The accounts file: a YAML list of {@code {pid, password, name}}. Every value is text as it was typed. */
public final class AccountsFile {
    /** What stands in when the config names no file. Their passwords are in the docs. */
    static final List<Entry> DEMO = List.of(new Entry(1000, "demo", "demo"), new Entry(1001, "demo2", "demo2"));

    private static final Pattern DIGITS = Pattern.compile("\\d+");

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
    public static List<Entry> load(GameConfig config) {
        Path file = config.accounts();
        if (file != null) {
            return read(file, file);
        }
        return config.demo().accounts() ? DEMO : List.of();
    }

    /** Reads a file, and calls it {@code origin} in messages. No two entries share a pid or a name. */
    static List<Entry> read(Path file, Path origin) {
        List<Entry> entries = new ArrayList<>();
        Set<Long> pids = new HashSet<>();
        Set<String> names = new HashSet<>();
        forEach(file, origin, (entry, place) -> {
            if (!pids.add(entry.pid())) {
                String first = firstPlace(file, origin, other -> other.pid() == entry.pid());
                throw taken(place, "pid " + Long.toUnsignedString(entry.pid()), first);
            } else if (!names.add(entry.name())) {
                String first = firstPlace(file, origin, other -> other.name().equals(entry.name()));
                throw taken(place, "name " + entry.name(), first);
            }
            entries.add(entry);
        });
        if (entries.isEmpty()) {
            LoggerFactory.getLogger(AccountsFile.class).warn("{} lists no accounts", origin);
        }
        return Collections.unmodifiableList(entries);
    }

    /** Gives each entry to {@code action}, with its place in the file. */
    private static void forEach(Path file, Path origin, BiConsumer<Entry, String> action) {
        Binder binder = new Binder(file);
        Consumer<Value> items = item -> action.accept(entry(bind(binder, item), item), item.place());
        Value rest = YamlReader.readList(file, origin.toString(), items);
        if (rest instanceof Value.Sequence list) {
            list.items().stream()
                    .filter(item -> !(item instanceof Value.Absent))
                    .forEach(items);
        } else if (!(rest instanceof Value.Absent)) {
            throw new ConfigException(
                    rest.place(), "accounts must be a list, each like \"- {pid: 1000, password: secret}\"");
        }
    }

    /** Reads the file again, because every entry's place would take more memory than the entries do. */
    private static String firstPlace(Path file, Path origin, Predicate<Entry> test) {
        List<String> places = new ArrayList<>();
        forEach(file, origin, (entry, place) -> {
            if (places.isEmpty() && test.test(entry)) {
                places.add(place);
            }
        });
        return places.isEmpty() ? origin.toString() : places.get(0);
    }

    /** The binder's reflection would take most of a long file's time, so an entry in the usual form goes without it. */
    private static Typed bind(Binder binder, Value item) {
        if (item instanceof Value.Mapping mapping
                && mapping.entries().get("pid") instanceof Value.Text pid
                && mapping.entries().get("password") instanceof Value.Text password) {
            if (mapping.entries().size() == 2) {
                return new Typed(pid.text(), password.text(), null);
            } else if (mapping.entries().size() == 3 && mapping.entries().get("name") instanceof Value.Text name) {
                return new Typed(pid.text(), password.text(), name.text());
            }
        }
        if (item.child("password") instanceof Value.Absent empty) {
            throw new ConfigException(empty.place(), "password is empty; put quotes around one that starts with #");
        }
        return binder.bind(item, "", Typed.class, null);
    }

    private static Entry entry(Typed typed, Value item) {
        String digits = typed.pid().strip();
        BigInteger pid = DIGITS.matcher(digits).matches() ? new BigInteger(digits) : BigInteger.ZERO;
        if (pid.signum() == 0 || pid.bitLength() > Long.SIZE) {
            throw new ConfigException(
                    item.placeOf(List.of("pid")),
                    "pid must be a whole number above 0 that fits 64 bits, not \"" + typed.pid() + '"');
        } else if (typed.password().isEmpty()) {
            throw new ConfigException(item.placeOf(List.of("password")), "password must not be empty");
        }
        String name = typed.name();
        return new Entry(
                pid.longValue(),
                name == null || name.isEmpty() ? Long.toUnsignedString(pid.longValue()) : name,
                typed.password());
    }

    private static ConfigException taken(String place, String what, String firstPlace) {
        return new ConfigException(place, "the " + what + " is already taken, at " + firstPlace);
    }
}
