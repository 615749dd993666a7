"""`nexq decode` on captures of NintendoClients."""

import json
import os
import random
import subprocess
import time

import pytest

from harness import DISTRIBUTION, Diagnostics, Notifications, login, password, refused
from harness.capture import Tap, save

pytestmark = pytest.mark.anyio

PATIENT = {"prudp.resend_timeout": 0.1, "prudp.resend_limit": 100}


def decode(capture, *options, check=True):
    command = [DISTRIBUTION / "bin/nexq", "decode", capture, *options]
    return subprocess.run(command, cwd=capture.parent, capture_output=True, text=True, check=check)


def calls_in(result):
    return [line for line in map(json.loads, result.stdout.splitlines()) if line["type"] == "call"]


async def echo(server, pid, messages, overrides=None):
    async with login(server, pid, settings=server.client_settings(overrides)) as client:
        for message in messages:
            assert await Diagnostics(client).echo(message) == message


@pytest.mark.parametrize(
    ("preset", "name", "game"),
    [("wiiu", "v1.pcapng", "splatoon"), ("3ds", "v0.pcap", "splatoon"), ("friends", "v0.pcapng", "unknown-3ds")],
)
async def test_a_capture_with_loss_and_fragments_gives_exactly_the_calls_made(
    shared, monkeypatch, tmp_path, preset, name, game
):
    server, tap = shared(preset), Tap(monkeypatch, loss=0.1)
    pid, inbox = server.new_pid(), Notifications()
    messages = [random.Random(size).randbytes(size) for size in (0, 1, 900, 1300, 5000, 20000, 7, 3000)]
    async with login(server, pid, servers=[inbox], settings=server.client_settings(PATIENT)) as client:
        for message in messages:
            assert await Diagnostics(client).echo(message) == message
        with refused("Core::NotImplemented"):
            await client.request(199, 7, b"\xca\xfe")
        await Diagnostics(client).notify(pid, 9000, "hello")
        await inbox.next()
    assert tap.lost > 5

    result = decode(save(tmp_path / name, tap.records), "--json", "--reveal", f"--password={pid}:{password(pid)}")

    first, *calls = calls_in(result)
    secure = [call for call in calls if call["endpoint"] == "secure"]
    assert (first["method"], first["parameters"], first["game"]) == ("TicketGranting.Login", {"name": str(pid)}, game)
    assert [call["method"] for call in secure] == ["Diagnostics.Echo"] * len(messages) + ["199:7", "Diagnostics.Notify"]
    for call, message in zip(secure, messages, strict=False):
        assert (call["pid"], [*call["parameters"].values()], call["result"]) == (pid, [message.hex()], message.hex())
    assert (secure[-2]["error"], secure[-2]["parameters"]["hex"]) == ("Core::NotImplemented", "cafe")
    assert result.stdout.count('"type":"push"') == 1


async def test_a_version_0_title_is_told_from_others_whose_keys_have_the_same_sum(start, monkeypatch, tmp_path):
    server = start("3ds", config={"game.access-key": "6181dff1"})
    tap = Tap(monkeypatch)
    await echo(server, 1000, [b"x"])

    result = decode(save(tmp_path / "mk7.pcap", tap.records), f"--password=1000:{password(1000)}")

    assert "game.title: mario-kart-7" in result.stderr
    assert "mario-kart-7 player 1000 Diagnostics.Echo(" in result.stdout


async def test_what_cannot_be_read_is_explained_and_the_rest_is_shown(shared, monkeypatch, tmp_path):
    server, tap = shared("wiiu"), Tap(monkeypatch)
    pid = server.new_pid()
    await echo(server, pid, [bytes(1000)] * 20)
    # A resend would fill the hole that is made below.
    tap.records = list({frame: (moment, frame) for moment, frame in tap.records}.values())
    whole, secret = save(tmp_path / "whole.pcap", tap.records), f"--password={pid}:{password(pid)}"

    unopened = decode(whole)
    assert "TicketGranting.Login" in unopened.stdout
    assert "Echo" not in unopened.stdout
    assert f"give --password {pid}:PASSWORD" in unopened.stderr
    assert "does not open that player's ticket" in decode(whole, f"--password={pid}:wrong").stderr

    cut = tmp_path / "cut.pcap"
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    result = decode(cut, secret)
    assert 5 < result.stdout.count("Diagnostics.Echo") < 15
    assert "is cut off: it ends inside packet" in result.stderr
    assert f"at byte {cut.stat().st_size}" in result.stderr

    large = [index for index, (_, frame) in enumerate(tap.records) if len(frame) > 1000]
    holed = save(tmp_path / "holed.pcap", tap.records[: large[10]] + tap.records[large[10] + 1 :])
    result = decode(holed, secret)
    assert result.stdout.count("Diagnostics.Echo") == 5
    assert "up to a packet that the capture lacks: 1." in result.stderr

    moment, good = tap.records[large[10]]
    forged = [*tap.records[: large[10]], (moment, good[:-1] + bytes([good[-1] ^ 1])), *tap.records[large[10] :]]
    result = decode(save(tmp_path / "forged.pcap", forged), secret, "--json", "--reveal")
    echoes = [(call["parameters"]["data"], call["result"]) for call in calls_in(result)[-20:]]
    assert echoes == [(bytes(1000).hex(),) * 2] * 20
    assert "their signature is wrong: 1." in result.stderr

    (tmp_path / "notes.txt").write_text("This is no capture, though it is long enough to be one.")
    result = decode(tmp_path / "notes.txt", check=False)
    assert result.returncode == 2
    assert "as a pcap or pcapng file" in result.stderr


@pytest.mark.long
async def test_a_gibibyte_decodes_in_a_small_heap_with_a_progress_bar(shared, monkeypatch, tmp_path):
    server, tap = shared("wiiu"), Tap(monkeypatch)
    pid = server.new_pid()
    await echo(server, pid, [os.urandom(1200)] * 20)
    copies = 2**30 // sum(len(frame) for _, frame in tap.records) + 1

    def from_many_addresses():
        loopback = bytes([127, 0, 0, 1])
        for copy in range(copies):
            both = (0x7F000002 + copy).to_bytes(4) * 2
            for moment, frame in tap.records:
                assert frame[26:34] == loopback * 2
                yield moment, frame[:26] + both + frame[34:]

    capture = save(tmp_path / "large.pcap", from_many_addresses())
    command = [DISTRIBUTION / "bin/nexq", "decode", capture, "--json", f"--password={pid}:{password(pid)}"]
    started = time.monotonic()
    with subprocess.Popen(
        command, env=os.environ | {"NEXQ_OPTS": "-Xmx192m"}, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        echoes = sum(b'"Diagnostics.Echo"' in line for line in process.stdout)
        progress = process.stderr.read().decode()

    print(f"{capture.stat().st_size} bytes, {echoes} calls, {time.monotonic() - started:.0f} s")
    assert (process.returncode, echoes) == (0, 20 * copies)
    assert "]  50%" in progress
    assert "] 100%" in progress
