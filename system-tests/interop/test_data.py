"""`backup`, `restore` and `import`. The long tests print the figures of docs/data.md; run them with -s."""

import contextlib
import hashlib
import json
import sqlite3
import time

import anyio
import pytest
from nintendo.nex import ranking, utility
from test_stored import ASCENDING, TOP, order, table, upload

from harness import Server, eventually, login
from harness.lobbies import QUICK_LOGINS, at_once

PLUGINS = ("auth", "secure", "matchmaking", "ranking", "utility")

# Each makes {n} scores in four categories, of which the odd ones are ascending. They are far apart, and some tie.
ROW = "100000 + i / 4, i % 4, (i::bigint / 4 * 7919) % ({n} / 5) * 20011, '\\x0102', i"
NANOSECONDS = "1700000000000000000 - i * 1000000::bigint"
FLAT = "owner_pid bigint, category bigint, score bigint, groups bytea, param numeric(20), created_at bigint"
LAYOUTS = {
    "dr-luigi": f"""
        CREATE TABLE rankings ({FLAT}, order_by int, update_mode int, unique_id numeric(20));
        INSERT INTO rankings SELECT {ROW}, {NANOSECONDS}, 1 - i % 2, 0, 0 FROM generate_series(0, {{n}} - 1) i;
        CREATE TABLE common_datas (unique_id numeric(20), owner_pid bigint, common_data bytea);
        INSERT INTO common_datas SELECT 0, 100000 + i, 'Mii' FROM generate_series(0, {{n}} / 4 - 1) i;
        CREATE VIEW expected AS SELECT owner_pid, category, score, created_at AS at FROM rankings;""",
    "pikmin-3": f"""
        CREATE TABLE rankings ({FLAT}, order_by int, update_mode int, common_data bytea);
        INSERT INTO rankings SELECT {ROW}, {NANOSECONDS}, 1 - i % 2, 0, 'Mii' FROM generate_series(0, {{n}} - 1) i;
        CREATE VIEW expected AS SELECT owner_pid, category, score, created_at AS at FROM rankings;""",
    "puyo-puyo-tetris": f"""
        CREATE SCHEMA ranking;
        CREATE TABLE ranking.scores (owner_pid numeric(20), category bigint, score bigint, groups bytea, param bigint,
            creation_date timestamp, update_date timestamp, deleted boolean, unique_id numeric(20));
        INSERT INTO ranking.scores SELECT {ROW}, '2020-01-01', timestamp '2024-01-01' - i * interval '1 s', false, 0
            FROM generate_series(0, {{n}} - 1) i;
        CREATE TABLE ranking.categories AS SELECT i AS category, i % 2 = 1 AS golf_scoring FROM generate_series(0, 3) i;
        CREATE TABLE ranking.common_data (owner_pid numeric(20), unique_id numeric(20), data bytea, deleted boolean);
        INSERT INTO ranking.common_data SELECT 100000 + i, 0, 'Mii', false FROM generate_series(0, {{n}} / 4 - 1) i;
        CREATE VIEW expected AS SELECT owner_pid, category, score, update_date AS at FROM ranking.scores;""",
}


def source_database(postgres, layout, scores):
    url = postgres.new_database()
    postgres.sql(url, LAYOUTS[layout].format(n=scores) + "ANALYZE")
    return url


def new_server(directory, store=None):
    return Server(directory, plugins=PLUGINS, workers=2, config=QUICK_LOGINS | (store or {}))


def digest(server):
    """Of every row of a stopped server's SQLite store, apart from what describes its processes and migrations."""
    rows = hashlib.sha256()
    with contextlib.closing(sqlite3.connect(server.state / "store/nexq.db")) as database:
        tables = """SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'nexq_history_*'
            AND name NOT IN ('nexq_owner', 'nexq_outbox') ORDER BY name"""
        for (name,) in database.execute(tables).fetchall():
            columns = range(1, 1 + len(database.execute(f"SELECT * FROM {name} LIMIT 0").description))
            for row in database.execute(f"SELECT * FROM {name} ORDER BY {', '.join(map(str, columns[:3]))}"):
                rows.update(repr((name, row)).encode())
    return rows.hexdigest()


async def assert_boards_match(server, postgres, source):
    async with login(server, 1000) as client:
        for category in range(4):
            sort = "score" if category % 2 else "score DESC"
            select = f"SELECT owner_pid FROM expected WHERE category = {category} ORDER BY {sort}, at LIMIT 255"
            page = await ranking.RankingClient(client).get_ranking(TOP, category, order(count=255), 0, 0)
            assert [row.pid for row in page.data] == list(map(int, postgres.sql(source, select).split()))
            assert {(row.common_data, *row.groups) for row in page.data} == {(b"Mii", 1, 2)}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.long_with("pikmin-3", "dr-luigi")
async def test_an_import_gives_the_sources_boards_and_a_second_changes_nothing(tmp_path, watched, postgres, layout):
    source, server = source_database(postgres, layout, 6000), new_server(tmp_path)
    assert "6,000 would be added" in server.offline("import", source, "--dry-run").stdout
    assert not server.state.exists()
    first = server.offline("import", source)
    assert "6,000 added, 0 there already" in first.stdout
    assert "100%" in first.stderr
    before = digest(server)
    assert "0 added, 6,000 there already" in server.offline("import", source).stdout
    assert digest(server) == before
    with watched(server):
        await assert_boards_match(server, postgres, source)


def test_an_import_takes_the_best_score_in_the_configs_order(tmp_path, postgres):
    source = source_database(postgres, "dr-luigi", 0)
    columns = "owner_pid, category, score, order_by, update_mode"
    postgres.sql(source, f"INSERT INTO rankings ({columns}) VALUES (1001, 1, 50, 0, 0), (1001, 1, 90, 0, 0)")
    server = new_server(tmp_path, {"settings.ranking.orders": {1: "descending"}})
    server.offline("import", source)
    with contextlib.closing(sqlite3.connect(server.state / "store/nexq.db")) as database:
        assert database.execute("SELECT score FROM ranking_scores").fetchall() == [(90,)]


@pytest.mark.long
async def test_an_import_beside_players_lists_what_it_cannot_take(start, postgres, store):
    source = source_database(postgres, "dr-luigi", 0)
    postgres.sql(
        source,
        """
        INSERT INTO rankings (owner_pid, category, score, order_by, update_mode, created_at, groups, unique_id) VALUES
            (1001, 1, 50, 1, 0, 1, NULL, 18446744073709551615), (1001, 1, 40, 1, 0, 2, NULL, 18446744073709551615),
            (1002, 1, 30, 1, 1, 1, '', 0), (1002, 1, 20, 1, 1, 2, '', 0), (1002, 1, 4294967296, 1, 1, 3, '', 0),
            (NULL, 1, 1, 1, 0, 1, '', 0), (1003, 1, 1, 1, 0, 1, 'many groups', 0), (1003, 2, 1, 7, 0, 1, '', 0),
            (1000, 1, 99, 1, 0, 1, '', 0);
        CREATE SCHEMA utility;
        CREATE TABLE utility.unique_ids
            (unique_id numeric(20), password numeric(20), associated_pid bigint, associated_time timestamp,
            is_primary_id boolean);
        INSERT INTO utility.unique_ids VALUES (18446744073709551615, 18446744073709551614, 1001, '2020-01-01', true),
            (2, 0, 1001, '2021-01-01', false), (1, 987654321, 1002, NULL, false), (0, 987654321, 1002, NULL, false)
        """,
    )
    url = source.replace("jdbc:postgresql://", "postgres://nexq:a%20b@").partition("?")[0]
    server = start(plugins=PLUGINS, config=QUICK_LOGINS | store)
    async with login(server, 1000) as ann, login(server, 1001) as bob:
        await upload(ann, 1, 10)
        assert await utility.UtilityClient(ann).acquire_nex_unique_id() == 1
        dry = (await server.nexq("import", url, "--dry-run")).stdout
        assert table(await ranking.RankingClient(ann).get_ranking(TOP, 1, order(), 0, 0)) == [(1, 10)]
        report = (await server.nexq("import", url)).stdout

        assert dry.replace("would be ", "") == report
        assert "rankings: 2 added, 0 there already, 2 deleted or superseded at the source, 5 not taken." in report
        for reason in ("score is not", "pid is NULL", "4 groups", "no order", "has the score 10", "another player"):
            assert reason in report
        assert "987654321" not in report
        board = await ranking.RankingClient(ann).get_ranking(TOP, 1, order(), 0, 0)
        assert (table(board), board.data[0].unique_id) == ([(1, 50), (2, 20), (3, 10)], 2**64 - 1)
        ids = await utility.UtilityClient(bob).get_associated_nex_unique_ids_with_my_principal_id()
        assert [(each.unique_id, each.password) for each in ids] == [(2**64 - 1, 2**64 - 2), (2, 0)]
        assert await utility.UtilityClient(ann).acquire_nex_unique_id() > 2
    assert "no table" in server.command("import", postgres.new_database(), check=False).stderr


async def back_up_under_writes(server, file):
    """Ten players upload ten scores a second each. Prints the backup's duration and the longest wait."""
    done, waits, writing = anyio.Event(), [], set()

    async def write(pid):
        async with login(server, pid) as client:
            for warm_up in range(10):
                await upload(client, 1, warm_up, direction=ASCENDING, mode=1)
            writing.add(pid)
            while not done.is_set():
                began = time.monotonic()
                await upload(client, 1, len(waits), direction=ASCENDING, mode=1)
                waits.append(time.monotonic() - began)
                await anyio.sleep(max(0.0, 0.1 - waits[-1]))

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(at_once, range(1000, 1010), write)
        await eventually(lambda: len(writing) == 10)
        before, began = len(waits), time.monotonic()
        await server.nexq("backup", file)
        seconds = time.monotonic() - began
        print(
            f"Backup: {seconds:.1f} s, {file.stat().st_size >> 20} MiB, {(len(waits) - before) / seconds:.0f} writes/s"
        )
        assert len(waits) > before
        await anyio.sleep(1)
        done.set()
    print(f"The longest wait was {max(waits) * 1000:.0f} ms")


def timed(server, *arguments):
    began = time.monotonic()
    server.offline(*arguments)
    print(f"{arguments[0]}: {time.monotonic() - began:.1f} s")


@pytest.mark.parametrize("scores", [4000, pytest.param(1_000_000, marks=pytest.mark.long)])
async def test_a_backup_restores_after_a_crash_and_into_postgresql_and_back(tmp_path, watched, postgres, scores):
    source = source_database(postgres, "dr-luigi", scores)
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    server, back = new_server(tmp_path / "server"), new_server(tmp_path / "back")
    moved = new_server(tmp_path / "moved", {"store.url": postgres.new_database()})
    server.jvm_options = "" if scores > 4000 else server.jvm_options
    server.offline("import", source)

    async def assert_serves(restored):
        with watched(restored):
            async with login(restored, 1500) as client:
                await upload(client, 0, 2**32 - 1)
                board = await ranking.RankingClient(client).get_ranking(TOP, 0, order(count=1), 0, 0)
                assert (table(board), board.total) == ([(1, 2**32 - 1)], scores // 4 + 1)
                stats = await ranking.RankingClient(client).get_stats(1, order(), 1)
                assert stats.stats[0] == scores // 4 + 10
                assert await utility.UtilityClient(client).acquire_nex_unique_id() == 2
            assert json.loads((await restored.nexq("bans", "--json")).stdout)[0]["pid"] == 1999

    with watched(server):
        async with login(server, 1000) as client:
            await utility.UtilityClient(client).acquire_nex_unique_id()
            await server.nexq("ban", 1999)
            await back_up_under_writes(server, first)
            await upload(client, 0, 5)
        assert "stop it first" in server.offline("restore", first, "--yes", check=False).stderr
        server.kill()
    assert (server.state / "store/nexq.db-wal").stat().st_size > 0, "the crash has left a log"
    assert "--yes" in server.offline("restore", first, check=False).stderr
    timed(server, "restore", first, "--yes")
    timed(moved, "restore", first)
    timed(moved, "backup", second)
    timed(back, "restore", second)

    assert digest(back) == digest(server)
    await assert_serves(server)
    await assert_serves(moved)


@pytest.mark.long
@pytest.mark.parametrize("layout", LAYOUTS)
async def test_a_million_scores_are_imported_in_a_small_heap(tmp_path, watched, postgres, store, layout, monkeypatch):
    source, server = source_database(postgres, layout, 1_000_000), new_server(tmp_path, store)
    monkeypatch.setenv("NEXQ_OPTS", "-Xmx96m")
    timed(server, "import", source)
    with watched(server):
        await assert_boards_match(server, postgres, source)
