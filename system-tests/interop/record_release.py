"""Records what this release stores, for test_stored_formats.py: `python record_release.py VERSION`.

At a release, record once more and rename the directory to the version. Never change one that has been released.
The secret and the TLS key in a recording are made for it, and guard nothing.
"""

import contextlib
import inspect
import json
import shutil
import socket
import sqlite3
import struct
import sys
import tempfile
from pathlib import Path

import anyio
import conftest
from nintendo.nex import common, datastore, friends, matchmaking, messaging, ranking, ranking2, utility

from harness import STOCK_PLUGINS, Postgres, Server, free_port, make, player
from harness.files import LISTED, NEEDS_COMPLETION, Objects, permission, rating_slot
from harness.friends import NEVER, Console, Events, nna_info
from harness.lobbies import QUICK_LOGINS, Lobbies, at_once, community, crowd
from harness.s3 import S3
from harness.wire import Wire, buffer, listed, qbuffer, string, u8, u32, u64

RELEASES = Path(__file__).parent / "releases"
OWNER, MEMBER, STRANGER, BANNED = 1000, 1001, 1002, 1003
CATEGORY, MODE = 7, 3
GAMES = ("default", "switch", "nex2")
MAILBOX = make(messaging.MessageRecipient, type=1, pid=MEMBER, gid=0)
NOTIFIES = 0x8

# One more than a call deletes at once, so that one deletion stays in `ranking_backlog`.
DELETED_CATEGORIES = range(100, 165)

# No setting makes these rows last, so their times are moved on by a century. An event's id holds its microsecond.
CENTURY_MS = 36_525 * 86_400_000
POSTPONE = {
    "default": f"""
        UPDATE nexq_events SET id = id + {CENTURY_MS * 1000 << 10};
        UPDATE friends_requests SET expires = expires + {CENTURY_MS};
        UPDATE referee_rounds SET due = due + {CENTURY_MS};
        UPDATE nexq_files SET due = due + {CENTURY_MS} WHERE state = 'UPLOADING';
        UPDATE datastore_uploads SET due = due + {CENTURY_MS};""",
    "switch": f"UPDATE messaging_messages SET expires = expires + {CENTURY_MS};",
}


class Stores:
    """A server with every stock plugin that has tables, and SQL on its games' stores.

    On PostgreSQL it is a node of a cluster, since only those have leases and job claims, and its files are in S3.
    """

    def __init__(self, directory, postgres=None, nats=None, s3=None):
        self.postgres, self.url = postgres, postgres and postgres.new_database()
        self.dialect = "postgresql" if postgres else "sqlite"
        config = QUICK_LOGINS | {"store.url": self.url}
        if postgres:
            self.s3, self.place = s3, s3.new_place()
            config |= {"cluster.node": "a", "cluster.nats": nats, "cluster.secret-file": "run/secret"}
            config["store.s3.url"] = self.place
        self.server = server = Server(directory, config=config)
        plugins = [
            *STOCK_PLUGINS,
            "datastore",
            "friends",
            "ranking2",
            "rating",
            "referee",
            "subscriber",
            "subscription",
        ]
        default = {"plugins": plugins, "listen.object-port": free_port(), "settings.datastore.expire": False}
        self.default = server.add_game("default", config=default)
        self.switch = server.add_game("switch", "switch", {"plugins": ["auth", "secure", "messaging"]})
        # Only iterated keys are kept in `keys/`.
        nex2 = {"plugins": ["auth", "secure", "ranking-legacy", "storage-manager"], "game.key-derivation": "iterated"}
        self.nex2 = server.add_game("nex2", "3ds", nex2)

    def sqlite(self, game):
        file = self.server.state / "store" / ("nexq.db" if game == "default" else f"nexq-{game}.db")
        file.parent.mkdir(exist_ok=True)
        return contextlib.closing(sqlite3.connect(file, 30, autocommit=True))

    def row_counts(self):
        """By table. The games' tables of one name count together."""
        counts = {}
        if self.postgres:
            script = r"""SELECT format('SELECT %L, count(*) FROM %I.%I', tablename, schemaname, tablename)
                FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema') \gexec"""
            rows = [line.split("|") for line in self.postgres.sql(self.url, script).split()]
        else:
            rows = []
            for game in GAMES:
                with self.sqlite(game) as database:
                    tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
                    rows += [
                        (name, *database.execute(f'SELECT count(*) FROM "{name}"').fetchone()) for (name,) in tables
                    ]
        for table, count in rows:
            counts[table] = counts.get(table, 0) + int(count)
        return counts

    def postpone_expiry(self):
        for game, script in POSTPONE.items():
            if self.postgres:
                self.postgres.sql(self.url, f"SET search_path = public, nexq_{game}; {script}")
            else:
                with self.sqlite(game) as database:
                    database.executescript(script)

    def dumps(self):
        """By file name."""
        if self.postgres:
            return {"postgresql.sql": self.postgres.dump(self.url)}
        dumps = {}
        for game in GAMES:
            with self.sqlite(game) as database:
                dumps[sqlite_dump(game)] = "\n".join(database.iterdump()) + "\n"
        return dumps

    async def export(self):
        """Leaves out what lasts only for a run, and the history that has not been postponed."""

        def lasting(fields):
            return {
                key: value for key, value in fields.items() if key not in ("online", "last_online", "lobbies", "url")
            }

        replies = await at_once((OWNER, STRANGER, BANNED), lambda pid: self.server.nexq("player", "export", pid))
        exports = [json.loads(reply.stdout, object_hook=lasting) for reply in replies]
        for each in exports:
            each["history"] = [entry for entry in each["history"] if entry["time"] > "2100"]
        return exports


def sqlite_dump(game):
    return "sqlite.sql" if game == "default" else f"sqlite-{game}.sql"


def derived_keys(state):
    """The entries of `keys/derived` in hex, by offset. The rest of its 32 MiB is zeros."""
    table = (state / "keys/derived").read_bytes()
    entries = ((offset, table[offset : offset + 32]) for offset in range(0, len(table), 32))
    return {str(offset): entry.hex() for offset, entry in entries if entry != bytes(32)}


def score_in(category, value):
    return make(
        ranking.RankingScoreData, category=category, score=value, order=1, update_mode=0, groups=[1, 2], param=2**64 - 1
    )


async def fill_scores_and_lobbies(owner, member):
    for who in (owner, member):
        ids, scores = utility.UtilityClient(who.client), ranking.RankingClient(who.client)
        info = await ids.acquire_nex_unique_id_with_password()
        await ids.associate_nex_unique_id_with_my_principal_id(info)
        await scores.upload_score(score_in(CATEGORY, who.pid), info.unique_id)
        await scores.upload_common_data(b"Mii %d" % who.pid, info.unique_id)
    seasons = ranking2.Ranking2Client(owner.client)
    await seasons.put_score([make(ranking2.Ranking2ScoreData, misc=5, category=CATEGORY, score=42)], 0)
    await seasons.put_common_data(make(ranking2.Ranking2CommonData, username="Ann", mii=b"M", binary_data=b"\0\xff"), 0)

    await Lobbies(owner).extension.add_to_block_list([BANNED])
    club = await Lobbies(owner).extension.create_community(community("カート"), "")
    await Lobbies(member).extension.join_community(club, "", "カート")
    lobby, _ = [await Lobbies(who).auto_match(MODE) for who in (owner, member)]

    referee = matchmaking.MatchmakeRefereeClient(owner.client)
    await referee.create_stats(make(matchmaking.MatchmakeRefereeStatsInitParam, category=1, initial_rating=1500))
    key = await referee.start_round(
        make(matchmaking.MatchmakeRefereeStartRoundParam, personal_data_category=1, gid=lobby.id, pids=[OWNER])
    )
    won = make(matchmaking.MatchmakeRefereePersonalRoundResult, pid=OWNER, round_win_loss=1, rating_change=16)
    vars(won).update(personal_round_result_flag=0, buffer=b"won")
    await referee.end_round(make(matchmaking.MatchmakeRefereeEndRoundParam, round_id=key, results=[won]))


async def fill_social(owner, member, stranger):
    structure = Wire(owner.client, 0).structure
    await Wire(owner.client, 121)(13, listed(structure(qbuffer(b"status"))), listed(u8(0)))
    await Wire(owner.client, 121)(2, structure(listed(string("topic")), string("A post"), qbuffer(b"post")))
    await Wire(owner.client, 117)(2, structure(), structure(u32(0), qbuffer(b"subscription")))
    await Wire(owner.client, 117)(4, listed(u32(MEMBER)))
    await Wire(owner.client, 117)(12, u32(2))
    await Wire(owner.client, 118)(7, buffer(b"rating"), u64(0))

    ann, bob, eve = consoles = [Console(who.pid, who.client, Events()) for who in (owner, member, stranger)]
    for each in consoles:
        await each.refresh()
    await bob.wii_u.accept_friend_request(await ann.ask(bob))
    await eve.ask(ann)
    blocked = nna_info("").principal_info
    blocked.pid = BANNED
    await ann.wii_u.add_black_list(make(friends.BlacklistedPrincipal, principal_info=blocked, since=NEVER))


async def fill_datastore(owner, member):
    ann, bob = Objects(owner.client), Objects(member.client)
    await bob.nex.get_notification_url(make(datastore.DataStoreGetNotificationUrlParam, previous_url=""))
    fields = {"name": "Ghost ★", "tags": ["ghost"], "rating_init_param": [rating_slot(0, flag=0x4)]}
    key = await ann.post(b"A file\n", flag=NEEDS_COMPLETION | NOTIFIES, permission=permission(LISTED, MEMBER), **fields)
    rating = make(datastore.DataStoreRateObjectParam, rating_value=4, access_password=0)
    await bob.nex.rate_object(make(datastore.DataStoreRatingTarget, data_id=key, slot=0), rating, False)
    await bob.prepare(5, name="Unfinished")


async def fill_other_games(stores):
    async with player(stores.switch, OWNER) as ann, player(stores.nex2, OWNER) as old:
        message = make(messaging.TextMessage, id=0, parent_id=0, sender=0, life_time=600, flags=0, subject="Rematch")
        vars(message).update(sender_name="", reception_time=common.DateTime(0), recipient=MAILBOX, body="At nine?")
        await messaging.MessagingClient(ann.client).deliver_message(message)
        key = (await Wire(old.client, 110)(1, u8(0)))[:4]
        await Wire(old.client, 112)(1, key, struct.pack("<4IBI", CATEGORY, 2, 10, 20, 0, 0))
        await Wire(old.client, 112)(5, key, buffer(b"Old Mii"))


async def fill_and_kill(stores, release):
    """Kills the server with its players in a lobby."""
    server = stores.server
    server.state.mkdir()
    (server.state / "secret").write_text("This secret is a fixture, and guards nothing.\n")
    with server:
        await server.nexq("ban", BANNED, "--reason", "Cheating")
        await fill_other_games(stores)
        await server.nexq("maintenance", "on", "--game", "nex2")
        async with crowd() as people:
            owner, member, stranger = players = await people.add(stores.default, pids=[OWNER, MEMBER, STRANGER])
            await fill_scores_and_lobbies(owner, member)
            await fill_social(owner, member, stranger)
            await fill_datastore(owner, member)
            # By then jobs have run, and the history has been written.
            await anyio.sleep(7)
            stores.postpone_expiry()
            exports = await stores.export()
            (release / f"{stores.dialect}-export.json").write_text(json.dumps(exports, indent=1) + "\n")
            scores = ranking.RankingClient(stranger.client)
            for category in DELETED_CATEGORIES:
                await scores.upload_score(score_in(category, 1), 0)
            await scores.delete_all_scores(0)
            if not stores.postgres:
                server.offline("backup", release / "backup.zip")
            server.kill()
            people.vanish(*players)


def record_store(stores, release):
    anyio.run(fill_and_kill, stores, release)
    # Only a backup that is under way has a hold.
    empty = {table for table, count in stores.row_counts().items() if not count} - {"nexq_file_holds"}
    assert not empty, f"Nothing fills {sorted(empty)} on {stores.dialect}"
    state = stores.server.state
    for name, dump in stores.dumps().items():
        (release / name).write_text(dump.replace(f"{state} on {socket.gethostname()}", "run on its machine"))


def record(release):
    (release / "state").mkdir(parents=True)
    nats_server = contextlib.contextmanager(inspect.unwrap(conftest.nats))
    with tempfile.TemporaryDirectory() as scratch, Postgres() as postgres, nats_server() as nats, S3() as s3:
        node, single = Stores(Path(scratch, "postgresql"), postgres, nats, s3), Stores(Path(scratch, "sqlite"))
        record_store(node, release)
        record_store(single, release)
        state = single.server.state
        for file in (node.server.state / "node-instance", state / "secret", state / "connection-ids", state / "jobs"):
            shutil.copy(file, release / "state")
        for name in ("tls", "files"):
            shutil.copytree(state / name, release / "state" / name)
        (release / "s3/default").mkdir(parents=True)
        for key in s3.keys(node.place, "default"):
            (release / "s3/default" / key).write_bytes(s3.get(node.place, f"default/{key}"))
        (release / "derived-keys.json").write_text(json.dumps(derived_keys(state), indent=1) + "\n")


if __name__ == "__main__":
    record(RELEASES / sys.argv[1])
