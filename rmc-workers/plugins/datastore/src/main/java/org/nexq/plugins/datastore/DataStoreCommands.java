package org.nexq.plugins.datastore;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.nexq.api.Command;
import org.nexq.api.CommandException;
import org.nexq.api.store.FileStore;
import org.nexq.model.Default;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.U64;

/** What operators can see, review and add. */
record DataStoreCommands(ObjectTable objects, Mailboxes mailboxes) {
    private static final int MAX_ROWS = 1000;
    private static final int PERIOD_DAYS = 365;

    record Listed(
            @U64 long id,
            @Pid long owner,
            int type,
            long size,
            ObjectReport.Status status,
            Instant updated,
            String name) {}

    @Command("List objects, highest id first.")
    List<Listed> list(
            Optional<@Pid Long> owner,
            Optional<ObjectReport.Status> status,
            Optional<Integer> type,
            Optional<@U64 Long> below,
            @Default("50") int limit) {
        if (limit < 1 || limit > MAX_ROWS) {
            throw new CommandException("--limit must be from 1 to " + MAX_ROWS + ".");
        }
        List<SqlFragment> conditions = new ArrayList<>(List.of(SqlFragment.of("complete")));
        owner.ifPresent(pid -> conditions.add(SqlFragment.of("owner = ?", pid)));
        status.ifPresent(wanted -> conditions.add(
                SqlFragment.of(wanted.number == 0 ? "status = 0" : "status <> 0 AND status = " + wanted.number)));
        type.ifPresent(wanted -> conditions.add(SqlFragment.of("data_type = ?", wanted)));
        below.filter(id -> id >= 0).ifPresent(id -> conditions.add(SqlFragment.of("id < ?", id)));
        SqlFragment where = SqlFragment.allOf(conditions);
        return objects
                .query(
                        StoredObject.SELECT + where.sql() + " ORDER BY id DESC LIMIT " + limit,
                        where.arguments().toArray())
                .list(StoredObject.class)
                .stream()
                .map(each -> new Listed(
                        each.id(),
                        each.owner(),
                        each.dataType(),
                        each.size(),
                        ObjectReport.Status.of(each.status()),
                        each.updated(),
                        each.name()))
                .toList();
    }

    @Command("Show an object, with a link to its file.")
    ObjectReport show(@U64 long id) {
        return ObjectReport.of(objects, existing(id));
    }

    @Command("Make an object visible. With the --digest that show has printed, only if it is still the same.")
    String approve(@U64 long id, Optional<String> digest) {
        objects.lock();
        StoredObject object = existing(id);
        if (!object.complete()) {
            throw new CommandException("The object's file has not arrived yet.");
        } else if (digest.isPresent()
                && !digest.get().equals(ObjectReport.of(objects, object).digest())) {
            throw new CommandException("The object has changed since; look at it again.");
        }
        objects.set(id, "status = ?, held = FALSE", StoredObject.VISIBLE);
        if (object.status() != StoredObject.VISIBLE) {
            mailboxes.announce(
                    existing(id),
                    object.version() == Uploads.FIRST_VERSION ? StoredObject.NOTIFY_POST : StoredObject.NOTIFY_UPDATE);
        }
        return "Approved.";
    }

    @Command("Hide an object from all but its owner.")
    String reject(@U64 long id) {
        objects.lock();
        objects.set(existing(id).id(), "status = ?, held = TRUE", StoredObject.REJECTED);
        return "Rejected.";
    }

    @Command("Delete an object and its file.")
    String remove(@U64 long id) {
        objects.lock();
        objects.remove(existing(id));
        return "Removed.";
    }

    @Command(
            "Store a file, by its absolute path, as a public object with an id from 900000 to 999999. It replaces that object.")
    String put(
            @U64 long id, String file, @Default("0") int type, @Default("") String name, @Default("") String metaHex) {
        if (id < StoredObject.FIRST_OPERATORS_ID || id >= StoredObject.FIRST_PLAYERS_ID) {
            throw new CommandException("The id must be from 900000 to 999999.");
        }
        byte[] metaBinary;
        try {
            metaBinary = HexFormat.of().parseHex(metaHex);
            Limits.requireMetaBinary(metaBinary);
            Limits.requireName(name);
            Limits.requireDataType(type);
        } catch (IllegalArgumentException | NexException e) {
            throw new CommandException("Cannot store it: " + e.getMessage() + ".");
        }
        requireOperators(id);
        byte[] contents = read(Path.of(file));
        String key = objects.files().write(contents);
        objects.lock();
        Optional<StoredObject> last =
                objects.query(StoredObject.SELECT + "id = ?", id).first(StoredObject.class);
        last.ifPresent(objects::remove);
        objects.files().keep(key);
        Instant now = objects.now();
        objects.insert(
                new StoredObject(
                        id,
                        0,
                        contents.length,
                        name,
                        type,
                        metaBinary,
                        Access.PUBLIC,
                        Access.PRIVATE,
                        now,
                        now,
                        PERIOD_DAYS,
                        StoredObject.VISIBLE,
                        0,
                        0,
                        0,
                        now,
                        StoredObject.FOREVER,
                        0,
                        0,
                        last.map(StoredObject::version).orElse(0L) + 1,
                        key,
                        true,
                        false,
                        StoredObject.NO_SLOT),
                List.of(),
                List.of(),
                List.of());
        return "Stored " + contents.length + " bytes.";
    }

    /** Imported objects of players may have such an id too. */
    private void requireOperators(long id) {
        if (objects.find(id).filter(object -> object.owner() != 0).isPresent()) {
            throw new CommandException("That id is a player's object; remove it first.");
        }
    }

    private static byte[] read(Path file) {
        try {
            if (!file.isAbsolute() || !Files.isRegularFile(file) || Files.size(file) > FileStore.MAX_SIZE) {
                throw new CommandException(file + " is not the absolute path of a file of up to 64 MiB on the server.");
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new CommandException("The server cannot read " + file + ": " + e + ".");
        }
    }

    private StoredObject existing(long id) {
        return objects.find(id)
                .orElseThrow(() -> new CommandException("No object has the id " + Long.toUnsignedString(id) + "."));
    }
}
