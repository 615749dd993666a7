"""What each release stored must open, whole, in this one. record_release.py makes the directories under `releases`."""

import contextlib
import json
import shutil
import sqlite3
from datetime import UTC, datetime

import pytest
from cryptography import x509
from nintendo.nex import common, datastore, messaging, ranking, ranking2, utility
from record_release import (
    BANNED,
    CATEGORY,
    GAMES,
    MAILBOX,
    MEMBER,
    MODE,
    OWNER,
    RELEASES,
    STRANGER,
    Stores,
    derived_keys,
    score_in,
    sqlite_dump,
)

from harness import STOCK_PLUGINS, Server, login, make, player, refused
from harness.files import Objects
from harness.friends import Console, Events
from harness.lobbies import QUICK_LOGINS, Lobbies
from harness.wire import Wire, buffer, listed, u8, u16, u32

FIRST = RELEASES / "1.0.0"
LATER = sorted(path.name for path in RELEASES.iterdir() if path != FIRST)

MAY_SHRINK = {
    # A start clears away the run that was killed.
    *("matchmaking_sessions", "matchmaking_seats", "nexq_outbox", "nexq_leases"),
    # A job finishes the deletion in the backlog.
    *("ranking_backlog", "ranking_scores", "ranking_entries", "ranking_tallies"),
    # The history that was not postponed expires, and the test ends the maintenance.
    *("nexq_events", "nexq_maintenance"),
}


async def test_the_state_of_the_first_release_is_served(store, tmp_path, watched, request):
    server = Server(tmp_path, plugins=STOCK_PLUGINS, config=QUICK_LOGINS | store)
    shutil.copytree(FIRST / "state", server.state)
    if store:
        request.getfixturevalue("postgres").restore(store["store.url"], FIRST / "postgresql.sql")
    else:
        (server.state / "store").mkdir()
        with contextlib.closing(sqlite3.connect(server.state / "store/nexq.db")) as database:
            database.executescript((FIRST / "sqlite.sql").read_text())
    with watched(server):
        await assert_scores_and_community_are_served(server)
    assert_secret_and_mark_are_kept(server.state, FIRST)


@pytest.fixture(params=["sqlite", "postgresql"])
def stores(request, tmp_path):
    if request.param == "sqlite":
        return Stores(tmp_path)
    return Stores(tmp_path, *map(request.getfixturevalue, ("postgres", "nats", "s3")))


@pytest.mark.parametrize("version", LATER)
@pytest.mark.long_with("postgresql")
async def test_the_state_of_a_later_release_is_served(version, stores, watched):
    release, state = RELEASES / version, stores.server.state
    shutil.copytree(release / "state", state)
    keys = json.loads((release / "derived-keys.json").read_text())
    (state / "keys").mkdir()
    with (state / "keys/derived").open("wb") as table:
        for offset, entry in keys.items():
            table.seek(int(offset))
            table.write(bytes.fromhex(entry))
    load_dumps(stores, release)
    counts = stores.row_counts()

    with watched(stores.server):
        await assert_all_is_served(stores, release / f"{stores.dialect}-export.json")

    assert_no_rows_are_lost(counts, stores.row_counts())
    if not stores.postgres:  # A cluster's connection ids come from its leases.
        assert_secret_and_mark_are_kept(state, release)
    assert derived_keys(state) == keys, "a key that is not found is derived and added again"
    assert str(state / "jobs") not in stores.server.log(), "the server warns of a file that it cannot read"
    kept = ["node-instance"]
    certificate = x509.load_pem_x509_certificate((release / "state/tls/cert.pem").read_bytes())
    if datetime.now(UTC) < certificate.not_valid_after_utc:
        kept += ["tls/cert.pem", "tls/key.pem"]
    for name in kept:
        assert (state / name).read_bytes() == (release / "state" / name).read_bytes()


@pytest.mark.parametrize("version", LATER)
@pytest.mark.long
async def test_the_backup_of_a_release_is_restored(version, stores, tmp_path, watched):
    release, original = RELEASES / version, Stores(tmp_path / "original")
    shutil.copytree(release / "state", stores.server.state, ignore=shutil.ignore_patterns("files"))
    original.server.state.mkdir()
    load_dumps(original, release)
    # A restore makes the migration histories anew, and only SQLite has a table of sequences.
    skipped = ("nexq_history_", "sqlite_sequence")
    counts = {table: count for table, count in original.row_counts().items() if not table.startswith(skipped)}

    stores.server.offline("restore", release / "backup.zip")
    with watched(stores.server):
        await assert_all_is_served(stores, release / "sqlite-export.json")
    assert_no_rows_are_lost(counts, stores.row_counts())


def load_dumps(stores, release):
    if stores.postgres:
        stores.postgres.restore(stores.url, release / "postgresql.sql")
        for file in release.glob("s3/default/*"):
            stores.s3.put(stores.place, f"default/{file.name}", file.read_bytes())
        return
    for game in GAMES:
        with stores.sqlite(game) as database:
            database.executescript((release / sqlite_dump(game)).read_text())


def assert_no_rows_are_lost(before, after):
    assert [table for table, count in before.items() if after.get(table, 0) < count and table not in MAY_SHRINK] == []


def assert_secret_and_mark_are_kept(state, release):
    assert (state / "secret").read_bytes() == (release / "state/secret").read_bytes()
    assert int((state / "connection-ids").read_text()) > int((release / "state/connection-ids").read_text())


def recorded_part(now, recorded):
    """Leaves out the fields that a later release has added."""
    if isinstance(now, dict) and isinstance(recorded, dict):
        return {key: recorded_part(now[key], value) for key, value in recorded.items() if key in now}
    if isinstance(now, list) and isinstance(recorded, list) and len(now) == len(recorded):
        return [recorded_part(*pair) for pair in zip(now, recorded, strict=True)]
    return now


async def assert_all_is_served(stores, export):
    recorded = json.loads(export.read_text())
    assert recorded_part(await stores.export(), recorded) == recorded
    with refused("RendezVous::AccountDisabled"):
        async with login(stores.default, BANNED):
            pass
    with refused("RendezVous::GameServerMaintenance"):
        async with login(stores.nex2, OWNER):
            pass
    await stores.server.nexq("maintenance", "off")

    async with player(stores.default, MEMBER) as member:
        objects = Objects(member.client)
        since = make(datastore.DataStoreGetNewArrivedNotificationsParam, last_notification_id=0, limit=10)
        [arrived] = (await objects.nex.get_new_arrived_notifications(since)).result
        meta = await objects.meta(arrived.data_id)
        assert (meta.owner_id, meta.name, meta.tags) == (OWNER, "Ghost ★", ["ghost"])
        assert meta.ratings[0].info.total_value == 4
        assert await objects.get(arrived.data_id) == b"A file\n"

        seasons = ranking2.Ranking2Client(member.client)
        [row] = (await seasons.get_ranking(make(ranking2.Ranking2GetParam, category=CATEGORY, mode=2))).data
        assert (row.rank, row.pid, row.score, row.common_data.username) == (1, OWNER, 42, "Ann")
        [friend] = (await Console(MEMBER, member.client, Events()).refresh()).friends
        assert friend.nna_info.principal_info.nnid == f"Name{OWNER}"

    async with player(stores.switch, MEMBER) as member, player(stores.nex2, OWNER) as old:
        mailbox = messaging.MessagingClient(member.client)
        [header] = await mailbox.get_message_headers(MAILBOX, common.ResultRange(0, 9))
        [message] = await mailbox.retrieve_messages(MAILBOX, [header.id], True)
        assert (message.sender, message.subject, message.body) == (OWNER, "Rematch", "At nine?")

        key = (await Wire(old.client, 110)(1, u8(0)))[:4]
        page = await Wire(old.client, 112)(14, u8(0), u32(CATEGORY), bytes(10), u32(0), u8(9))
        score = u32(CATEGORY) + listed(u32(10), u32(20)) + u8(0) + u32(0)
        assert page == u16(30) + listed(key + u32(OWNER) + u32(1) + score + buffer(b"Old Mii"))
    await assert_scores_and_community_are_served(stores.default)


async def assert_scores_and_community_are_served(server):
    async with player(server, OWNER) as owner, player(server, STRANGER) as stranger:
        top = await ranking.RankingClient(owner.client).get_ranking(0, CATEGORY, ranking.RankingOrderParam(), 0, 0)
        assert [(row.rank, row.pid, row.score, row.groups, row.common_data) for row in top.data] == [
            (1, MEMBER, MEMBER, [1, 2], b"Mii 1001"),
            (2, OWNER, OWNER, [1, 2], b"Mii 1000"),
        ]
        assert {row.param for row in top.data} == {2**64 - 1}

        ids = utility.UtilityClient(owner.client)
        kept = await ids.get_associated_nex_unique_id_with_my_principal_id()
        assert kept.unique_id == top.data[1].unique_id
        assert await ids.acquire_nex_unique_id() not in {row.unique_id for row in top.data}

        score = score_in(CATEGORY, 5000)
        with refused("RendezVous::InvalidUniqueId"):
            await ranking.RankingClient(stranger.client).upload_score(score, kept.unique_id)
        scores = ranking.RankingClient(owner.client)
        await scores.upload_score(score, kept.unique_id)
        top = await scores.get_ranking(0, CATEGORY, ranking.RankingOrderParam(), 0, 0)
        assert [(row.rank, row.pid) for row in top.data] == [(1, OWNER), (2, MEMBER)]

        lobbies = Lobbies(stranger)
        [club] = await lobbies.extension.find_community_by_participant(MEMBER, common.ResultRange(0, 9))
        assert (club.owner, await Lobbies(owner).participants(club.id)) == (OWNER, [OWNER, MEMBER])
        with refused("RendezVous::InvalidGatheringPassword"):
            await lobbies.extension.join_community(club.id, "", "bikes")
        await lobbies.extension.join_community(club.id, "", "カート")

        assert await lobbies.browse(MODE) == []
        assert (await lobbies.auto_match(MODE)).id > club.id + 1
