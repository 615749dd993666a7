"""DataStore's files under faults, load, backups and imports. The long tests print figures; run them with -s."""

import contextlib
import hashlib
import itertools
import json
import os
import random
import signal
import socket
import sqlite3
import time
import urllib.parse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import pytest
from nintendo.nex import common, datastore
from test_datastore import INVALID, NOT_ALLOWED, NOT_FOUND, outcome, rating, target

from harness import Diagnostics, Server, eventually, free_port, login, make
from harness.files import FORM_TYPE, Objects, fetch, form, in_slot, request, send, send_now
from harness.lobbies import QUICK_LOGINS, at_once
from harness.system import wait_until

PLUGINS = ("auth", "secure", "diagnostics", "datastore")


@pytest.fixture
def rows(request):
    """Runs a statement in a server's store, and returns the first column as text."""

    def run(server, statement):
        if url := server.config.get("store", {}).get("url"):
            return request.getfixturevalue("postgres").sql(url, statement).split()
        with contextlib.closing(sqlite3.connect(server.state / "store/nexq.db", 30, autocommit=True)) as database:
            return [str(row[0]) for row in database.execute(statement)]

    return run


@pytest.fixture
def stored(request):
    """Returns the keys of all of a server's files."""

    def keys(server):
        if place := server.config.get("store", {}).get("s3"):
            return request.getfixturevalue("s3").keys(place["url"], "default")
        return {path.name for path in (server.state / "files").glob("*/*/*")}

    return keys


def sealed(chance):
    body = chance.randbytes(chance.randrange(300_000))
    return hashlib.sha256(body).digest() + body


@pytest.mark.parametrize("kills", [3, pytest.param(18, marks=pytest.mark.long)])
@pytest.mark.long_with("postgresql")
async def test_kills_leave_each_object_whole_and_no_file_without_a_row(start, new_stores, rows, stored, kills):
    server = start(
        plugins=PLUGINS, config=QUICK_LOGINS | new_stores() | {"settings.datastore.writes-per-minute": 100_000}
    )
    chance = random.Random(19)
    # What each object may hold. It has several entries while a change is unconfirmed, and None stands for deleted.
    possible = {}

    async def step(objects, own):
        contents, key = sealed(chance), chance.choice([None, None, *own[-3:]])
        if key is None:
            key = await objects.post(contents)
            own.append(key)
        elif chance.random() < 0.6:
            possible[key].append(contents)
            await objects.update(key, contents)
        else:
            own.remove(key)
            possible[key].append(contents := None)
            await objects.delete(key)
        possible[key] = [contents]

    async def play(pid):
        own = []
        async with login(server, pid) as client:
            while True:
                try:
                    await step(Objects(client), own)
                except (common.RMCError, OSError) as error:
                    broken.append(error)

    # The kills go on until one has broken a call or a transfer.
    broken = []
    for number in itertools.takewhile(lambda number: number < kills or not broken, itertools.count()):
        async with anyio.create_task_group() as tasks:
            before = len(possible)
            tasks.start_soon(at_once, range(1000, 1006), play)
            await eventually(lambda before=before: len(possible) > before + 10)
            await anyio.sleep(chance.random() / 2)
            status = json.loads((await server.nexq("status", "--json")).stdout)
            if number % 3 == 2:
                server.kill()
            else:
                os.kill([status["workers"][0]["pid"], status["front"]["pid"]][number % 3], signal.SIGKILL)
                await anyio.sleep(0.5)
            tasks.cancel_scope.cancel()
        if server.process is None:
            server.start()
        wait_until(server.is_ready, "the server")

    async with login(server, 1000) as client:
        for key in map(int, rows(server, "SELECT id FROM datastore_objects WHERE complete")):
            contents = await Objects(client).get(key)
            assert hashlib.sha256(contents[32:]).digest() == contents[:32]
            assert contents in possible.pop(key, [contents])
    assert all(None in each for each in possible.values())

    kept = set(rows(server, "SELECT file FROM datastore_objects WHERE complete"))
    assert rows(server, "SELECT 1 FROM nexq_files WHERE state = 'UPLOADING'"), "nothing is left to clean up"
    assert stored(server) > kept
    assert {key[:32] for key in stored(server)} <= set(rows(server, "SELECT name FROM nexq_files"))

    def cleaned_up():
        # As if three hours had passed.
        rows(server, "UPDATE datastore_uploads SET started = 0, due = 0")
        rows(server, "UPDATE nexq_files SET form_until = 0, due = 0 WHERE due > 0")
        return set(rows(server, "SELECT coalesce(file_key, name) FROM nexq_files")) == stored(server) == kept

    wait_until(cleaned_up, "the clean-up", 400)
    wait_until(lambda: not rows(server, "SELECT id FROM datastore_objects WHERE NOT complete"), "the uploads' job")


def begin_upload(info, contents):
    """Sends all of an upload but the second half of its file."""
    url, parts = urllib.parse.urlsplit(info.url), form(info, contents)
    connection = socket.create_connection((url.hostname, url.port))
    head = (
        f"POST {url.path}?{url.query} HTTP/1.1\r\nContent-Type: {FORM_TYPE}\r\nContent-Length: {sum(map(len, parts))}"
    )
    connection.sendall(f"{head}\r\n\r\n".encode() + parts[0] + contents[: len(contents) // 2])
    return connection


async def test_the_embedded_server_refuses_clearly_and_keeps_the_last_version(start, stored):
    server = start(plugins=PLUGINS, config=QUICK_LOGINS | {"listen.object-port": free_port()})
    async with login(server, 1000) as client, login(server, 1001) as other:
        ann = Objects(client)
        first = await ann.prepare(5)
        key = first.data_id
        assert send_now(first, b"first", filename="")[0] == 204
        assert send_now(first, b"again") == (403, b"This form has been used.\n")
        await ann.complete(key)

        update = await ann.prepare_update(key, 100_000)
        assert send_now(update, bytes(5_000_000)) == (
            400,
            b"The file must have the 100000 bytes that were announced.\n",
        )
        assert request(update.url)[0] == request(update.url.replace("size=1", "size=9"), b"x")[0] == 403
        assert request(update.url, b"x") == (400, b"The body must be multipart/form-data.\n")
        with begin_upload(update, bytes(100_000)):
            await eventually(lambda: len(stored(server)) == 2)
            assert await outcome(ann.complete_update(key, update.version)) == INVALID
        await eventually(lambda: len(stored(server)) == 1)

        with contextlib.ExitStack() as slow:
            for _ in range(16):
                slow.enter_context(begin_upload(await ann.prepare(10), bytes(10)))
            await eventually(lambda: len(stored(server)) == 17)
            assert await send(update, bytes(100_000)) == 429
            assert await Objects(other).get(key) == b"first"

    server.stop()
    server.config["store"] = {"min-free-disk": "1000TiB"}
    server.config["listen"]["legacy-tls"] = True
    server.start()
    async with login(server, 1000) as client:
        ann = Objects(client)
        update = await ann.prepare_update(key, 6)
        assert update.url.startswith("https://")
        assert send_now(update, b"second") == (507, b"The server's disk cannot take this file.\n")
        assert await outcome(ann.complete_update(key, update.version)) == INVALID
        assert await ann.get(key) == b"first"
    assert server.metric('nexq_socket_faults_total{reason="disk_full"}') == 1
    assert "store.min-free-disk" in server.log()


@pytest.mark.long
async def test_a_backup_takes_the_files_to_s3_and_back(tmp_path, watched, postgres, s3, rows):
    embedded = QUICK_LOGINS | {"listen.object-port": free_port()}
    first, last = (Server(tmp_path / name, plugins=PLUGINS, config=embedded) for name in ("first", "last"))
    remote = {"store.url": postgres.new_database(), "store.s3.url": s3.new_place()}
    middle = Server(tmp_path / "middle", plugins=PLUGINS, config=QUICK_LOGINS | remote)
    contents = {}
    with watched(first):
        async with login(first, 1000) as client:
            for body in (b"", os.urandom(6 << 20)):
                contents[await Objects(client).post(body)] = body
            assert "and 2 files" in (await first.nexq("backup", tmp_path / "one.zip")).stdout
            await Objects(client).post(b"later")
    middle.offline("restore", tmp_path / "one.zip")

    with watched(middle):
        async with login(middle, 1000) as client:
            ann = Objects(client)
            contents[await ann.post(b"in S3")] = b"in S3"
            waiting = await ann.prepare(1)
            await send(waiting, b"x")
            s3.freeze(True)
            try:
                assert await outcome(ann.complete(waiting.data_id)) == "RendezVous::DatabaseTemporarilyUnavailable"
                assert len(await ann.search()) == 3
            finally:
                s3.freeze(False)

            async def completed():
                return await outcome(ann.complete(waiting.data_id)) == ""

            await eventually(completed)
    middle.offline("backup", tmp_path / "two.zip")
    last.offline("restore", tmp_path / "two.zip")
    with watched(last):
        async with login(last, 1001) as client:
            assert {key: await Objects(client).get(key) for key in contents} == contents

    first.offline("restore", tmp_path / "one.zip", "--yes")
    assert len(rows(first, "SELECT name FROM nexq_files WHERE state = 'DELETED'")) == 1
    next(last.state.glob("files/*/*/*")).unlink()
    lacking = last.offline("backup", tmp_path / "three.zip", check=False)
    assert (lacking.returncode, "lacks 1 of the files" in lacking.stderr) == (1, True)


def test_a_cluster_needs_s3(tmp_path, postgres):
    (tmp_path / "secret").write_bytes(bytes(32))
    cluster = {"node": "a", "nats": f"nats://127.0.0.1:{free_port()}", "secret-file": "secret"}
    server = Server(tmp_path, plugins=PLUGINS, config={"store.url": postgres.new_database(), "cluster": cluster})
    assert "set store.s3.url" in server.offline("check", check=False).stderr


COMMON = """data_id bigint, owner int, size int, name text, tags text[], data_type int DEFAULT 1, meta_binary bytea,
    refer_data_id bigint, access_password numeric(20), update_password numeric(20), deleted boolean DEFAULT false,
    upload_completed boolean DEFAULT true, creation_date timestamp DEFAULT '2020-01-02', update_date timestamp"""
OBJECTS = """INSERT INTO datastore.objects (data_id, owner, size, name, tags, deleted) VALUES
    (1000007, 1000, 6, 'Course', '{a,b}', false), (1000008, 1000, 6, 'No file', NULL, false),
    (1000009, 1000, 6, 'Gone', NULL, true), (940000, 1001, 0, 'Maker', NULL, false);"""
LAYOUTS = {
    "1000007.bin": f"""
        CREATE TABLE datastore.objects ({COMMON}, permission int DEFAULT 2,
            permission_recipients int[] DEFAULT '{{1001,1002}}',
            delete_permission int, delete_permission_recipients int[], flag int, period int, persistence_slot_id int);
        {OBJECTS} UPDATE datastore.objects SET persistence_slot_id = 0 WHERE data_id = 940000;
        CREATE TABLE datastore.object_ratings AS SELECT 1000007 AS data_id, 0 AS slot, 0 AS flag, 0 AS internal_flag,
            3 AS lock_type, 1 AS initial_value, 0 AS range_min, 0 AS range_max, 0 AS period_hour, 0 AS period_duration,
            5 AS total_value, 1 AS count""",
    "objects/00000000000001000007_0000000003.bin": f"""
        CREATE TABLE datastore.objects ({COMMON}, access_permission int DEFAULT 2, version int DEFAULT 3, status int,
            access_permission_recipients numeric(20)[] DEFAULT '{{1001,1002}}', update_permission int,
            update_permission_recipients numeric(20)[], raw_flags int, expiration_days int, expiration_date timestamp);
        {OBJECTS} CREATE TABLE datastore.persistence_slots AS SELECT 1001 AS pid, 0 AS slot, 940000 AS data_id;
        CREATE TABLE datastore.rating_settings AS SELECT 1000007 AS data_id, 0 AS slot, 0 AS raw_flags, 3 AS lock_type,
            0 AS raw_internal_flags, 0 AS minimum_value, 0 AS maximum_value, 1 AS initial_value,
            0 AS lock_period_duration, 0 AS lock_period_hour;
        CREATE TABLE datastore.ratings AS SELECT 1000007 AS data_id, 0 AS slot, 1002 AS pid, 4 AS value;
        CREATE TABLE datastore.rating_locks AS
            SELECT 1000007 AS data_id, 0 AS slot, 1002 AS pid, timestamp '9999-12-31' AS locked_until""",
}


@pytest.mark.parametrize("path", LAYOUTS, ids=["super-mario-maker-from-a-directory", "rework-from-s3"])
async def test_an_import_takes_objects_with_their_files_and_ratings(start, tmp_path, postgres, s3, stored, path):
    source = postgres.new_database()
    postgres.sql(source, "CREATE SCHEMA datastore;" + LAYOUTS[path])
    rework = "/" in path
    if rework:
        s3.put(place := s3.new_place(), path, b"course")
    else:
        (Path(place := tmp_path) / path).write_bytes(b"course")
    config = {"listen.object-port": free_port()} | ({"store.url": postgres.new_database()} if rework else {})
    server = start(plugins=PLUGINS, config=QUICK_LOGINS | config)

    assert "2 would be added" in (await server.nexq("import", source, "--files", place, "--dry-run")).stdout
    assert not stored(server)
    report = (await server.nexq("import", source, "--files", place)).stdout
    assert "2 added, 0 there already, 1 deleted or superseded at the source, 1 not taken" in report
    assert "data_id=1000008: its file" in report
    assert "0 added, 2 there already" in (await server.nexq("import", source, "--files", place)).stdout
    assert len(stored(server)) == 1

    async with login(server, 1002) as client:
        carl = Objects(client)
        meta = await carl.meta(1000007)
        assert (meta.name, meta.tags, meta.create_time.year(), meta.ratings[0].info.total_value) == (
            "Course",
            ["a", "b"],
            2020,
            5,
        )
        assert await carl.get(1000007) == b"course"
        assert (await carl.nex.get_persistence_info(1001, 0)).data_id == 940000
        assert await outcome(carl.nex.rate_object(target(1000007), rating(1), False)) == (NOT_ALLOWED if rework else "")
        assert await outcome(carl.meta(1000009)) == NOT_FOUND
        assert await carl.post(b"new", **in_slot(0)) > 1000007


def resident_mib(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


@pytest.mark.long
async def test_200_players_upload_10_mib_at_once_beside_a_bystander(tmp_path, watched, new_stores):
    server = Server(tmp_path, plugins=PLUGINS, config=QUICK_LOGINS | new_stores())
    server.jvm_options = ""
    contents, waits, resident = os.urandom(10 << 20), [], []

    def send_all(forms):
        """Starting 200 threads from the event loop would stall the bystander's own client."""
        with ThreadPoolExecutor(len(forms)) as threads:
            return list(threads.map(lambda info: send_now(info, contents), forms))

    async def upload(pid):
        async with login(server, pid) as client:
            return await Objects(client).prepare(len(contents))

    async def stand_by(client, key):
        while True:
            for call in (
                lambda: Diagnostics(client).echo(b"x"),
                lambda: Objects(client).meta(key),
                lambda: touch(client, key),
            ):
                began = time.monotonic()
                await call()
                waits.append(time.monotonic() - began)
            resident.append([resident_mib(pid) for pid in processes])
            await anyio.sleep(0.02)

    async def touch(client, key):
        param = make(datastore.DataStoreTouchObjectParam, data_id=key, lock_id=0, access_password=0)
        await Objects(client).nex.touch_object(param)

    with watched(server):
        status = server.status()
        processes = [status["front"]["pid"], status["workers"][0]["pid"]]
        forms = [await upload(pid) for pid in range(1000, 1200)]
        async with login(server, 1500) as bystander, anyio.create_task_group() as tasks:
            tasks.start_soon(stand_by, bystander, await Objects(bystander).post(b"x"))
            await anyio.sleep(1)
            waits.clear()
            began = time.monotonic()
            sent = await anyio.to_thread.run_sync(send_all, forms)
            seconds = time.monotonic() - began
            assert {status for status, _ in sent} == {204}
            for pid, info in enumerate(forms, 1000):
                async with login(server, pid) as client:
                    await Objects(client).complete(info.data_id)
            last = make(datastore.DataStorePrepareGetParam, data_id=forms[-1].data_id)
            assert await fetch(await Objects(bystander).nex.prepare_get_object(last)) == contents
            tasks.cancel_scope.cancel()
    print(f"\nUploaded in {seconds:.1f} s. The longest of {len(waits)} calls took {max(waits) * 1000:.0f} ms.")
    print(
        f"MiB in front and worker: {resident[0]} before, at most {[max(each) for each in zip(*resident, strict=True)]}"
    )
