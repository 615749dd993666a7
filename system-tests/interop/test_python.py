"""Scripts that are written on NintendoClients' server classes, behind the front."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from nintendo.nex import common, kerberos, ranking, rmc

from harness import ROOT, Diagnostics, Server, disconnected, eventually, free_port, login, make, player, refused
from harness.lobbies import JOINED, QUICK_LOGINS, Lobbies, heard
from harness.system import running_processes, wait_until

EXAMPLE = ROOT / "examples/python/scores.py"
NEW_RECORD = 200000

PROBE = """
import os, secrets, time, anyio, helper
from nintendo.nex import authentication, common, kerberos, prudp, rmc, settings

class Login(authentication.AuthenticationServer):
    async def login(self, client, username):
        inner, outer, reply = kerberos.ServerTicket(), kerberos.ClientTicket(), rmc.RMCResponse()
        inner.timestamp, inner.source = common.DateTime.now(), int(username)
        inner.session_key = outer.session_key = secrets.token_bytes(32)
        outer.target, outer.internal = 2, inner.encrypt(b"the script's own key", client.settings)
        key = kerberos.KeyDerivationNew().derive_key(b"from the script", inner.source)
        reply.result, reply.pid, reply.server_name = common.Result(), inner.source, ""
        reply.ticket, reply.connection_data = outer.encrypt(key, client.settings), authentication.RVConnectionData()
        url = common.StationURL(address="127.0.0.1", port=helper.PORT, PID=2, CID=1, sid=1, stream=10, type=2)
        reply.connection_data.main_station = url
        reply.connection_data.special_station, reply.connection_data.special_protocols = common.StationURL(), []
        reply.connection_data.server_time = common.DateTime.now()
        return reply

class Probe:
    PROTOCOL_ID, METHOD_RUN, METHOD_FAIL, METHOD_FREEZE, METHOD_WHO, METHOD_WAIT = 96, 1, 2, 3, 4, 5

    async def handle(self, client, method, request, reply):
        if method == 1:
            with open("runs", "a") as runs:
                print(request.u64(), file=runs)
            await anyio.sleep(0.02)
            reply.u32(os.getpid())
        elif method == 2:
            {}["absent"]
        elif method == 3:
            time.sleep(600)
        elif method == 4:
            reply.string(repr((client.pid(), client.remote_address(), client.remote_sid(), helper.EDITION)))
        else:
            await anyio.sleep_forever()

    async def logout(self, client):
        pass

async def main():
    game = settings.default()
    game.configure("unused", 30500)
    async with prudp.serve_transport(game, "0.0.0.0", helper.PORT) as transport:
        async with rmc.serve_on_transport(game, [Login()], transport, 1):
            async with rmc.serve_prudp(game, [Probe()], transport, 2, key=b"the script's own key"):
                await anyio.sleep_forever()

anyio.run(main)
"""


UNTIDY = """
import asyncio, subprocess, time
from nintendo.nex import ranking, rmc, settings

class Counter:
    PROTOCOL_ID, METHOD_NAMES, METHOD_COUNT, METHOD_KICK = 96, {}, 1, 2

    async def handle(self, client, method, request, reply):
        client.calls = getattr(client, "calls", 0) + 1
        print("call", client.calls, "of", client.pid())
        if method == 2:
            time.sleep(0.5)
            await client.disconnect()
        reply.u32(client.calls)

    async def logout(self, client):
        pass

class Scores(ranking.RankingServer):
    METHOD_CUSTOM = 60

    async def handle(self, client, method, request, reply):
        reply.buffer(b"script")

async def main():
    print(subprocess.Popen(["sleep", "600"]).pid, file=open("children", "a"), flush=True)
    await asyncio.start_unix_server(print, "admin.sock")
    game = settings.default()
    async with rmc.serve(game, [Counter()]), rmc.serve(game, [Counter()], key=b"key"):
        try:
            await asyncio.Future()
        finally:
            time.sleep(1.5)
            open("saved", "w").close()

asyncio.run(main())
"""


def with_script(directory, source, preset="wiiu", plugins=("auth", "secure"), config=None, **entry):
    script = {"script": "script.py", "interpreter": sys.executable} | entry
    settings = QUICK_LOGINS | {"python.own": script} | (config or {})
    server = Server(directory, preset, plugins=plugins, config=settings)
    (directory / "script.py").write_text(source)
    return server


async def upload(client, score):
    data = make(ranking.RankingScoreData, category=1, score=score, order=0, update_mode=0, groups=[], param=0)
    await ranking.RankingClient(client).upload_score(data, 0)


async def rank_of(client, score):
    return await ranking.RankingClient(client).get_approx_order(1, ranking.RankingOrderParam(), score, 0, 0)


def interpreters(server):
    return [pid for pid in server.pids() if "launch.py" in Path(f"/proc/{pid}/cmdline").read_text()]


@pytest.mark.parametrize("preset", ["wiiu", pytest.param("switch", marks=pytest.mark.long)])
async def test_the_example_answers_pushes_and_keeps_state_beside_stock_plugins(tmp_path, watched, monkeypatch, preset):
    monkeypatch.setenv("CONSOLE", preset)
    plugins = ("auth", "secure", "matchmaking", "ranking")
    server = with_script(tmp_path, EXAMPLE.read_text(), preset, plugins, {"listen.tls": preset == "switch"})
    with watched(server):
        async with player(server) as ada, player(server) as ben, player(server) as stranger:
            await Lobbies(ada).auto_match(1)
            await Lobbies(ben).auto_match(1)
            assert (await heard(ada, 1))[0][0] == JOINED
            with refused("Ranking::NotFound"):
                await rank_of(ada.client, 1)
            await upload(ada.client, 10)
            await upload(ben.client, 20)
            assert await heard(ada, 1) == [(NEW_RECORD, ben.pid, 20, 0)]
            await ranking.RankingClient(ada.client).upload_common_data(b"stock", 0)
            assert await ranking.RankingClient(ada.client).get_common_data(0) == b"stock"
            assert "Scores.UploadScore" in (await server.nexq("trace")).stdout

            first = interpreters(server)
            await server.nexq("reload" if preset == "switch" else "restart")
            assert interpreters(server) == first
            assert await rank_of(ben.client, 15) == 2

            with (tmp_path / "script.py").open("a") as script:
                script.write("# Changed.\n")
            await server.nexq("reload")
            await disconnected(ada.client)
            await disconnected(ben.client)
            with refused("Ranking::NotFound"):
                await rank_of(stranger.client, 1)
    assert " ERROR " not in server.log()


async def test_the_example_runs_on_the_library_alone(tmp_path):
    port, key = free_port(), os.urandom(16)
    settings = Server(tmp_path, config={"game.access-key": "12345678"}).client_settings()
    inner = make(kerberos.ServerTicket, timestamp=common.DateTime.now(), source=7, session_key=os.urandom(32))
    ticket = make(kerberos.ClientTicket, session_key=inner.session_key, target=2, internal=inner.encrypt(key, settings))
    environment = os.environ | {"PORT": str(port), "TICKET_KEY": key.hex()}
    with subprocess.Popen([sys.executable, EXAMPLE], env=environment, stdout=subprocess.PIPE) as alone:
        try:
            assert alone.stdout.readline() == b"ready\n"
            async with rmc.connect(
                settings, "127.0.0.1", port, credentials=kerberos.Credentials(ticket, 7, 1)
            ) as client:
                await upload(client, 10)
                assert await rank_of(client, 5) == 2
        finally:
            alone.kill()


async def test_a_stateless_script_loses_nobody_when_its_interpreter_dies_or_freezes(tmp_path, watched):
    limits = {"workers.freeze-timeout": "4s", "workers.call-timeout": "6s", "limits.waiting-time": "30s"}
    server = with_script(tmp_path, PROBE, config=limits, stateless=True)
    (tmp_path / "helper.py").write_text(f"PORT, EDITION = {server.secure_port}, 'first'")
    sent, answered, over = iter(range(10**9)), {}, anyio.Event()

    async def keep_calling(pid):
        async with login(server, pid, secret="from the script") as client:
            while not over.is_set():
                number = next(sent)
                try:
                    answered[number] = (await Diagnostics(client).call(1, u64=number)).u32()
                except common.RMCError as error:
                    answered[number] = error.name()

    async def replaced(old):
        await eventually(lambda: {pid for pid in answered.values() if isinstance(pid, int)} - old, timeout=90)
        return {pid for pid in answered.values() if isinstance(pid, int)}

    with watched(server):
        async with login(server, 1, secret="from the script") as client, anyio.create_task_group() as tasks:
            probe = Diagnostics(client)
            for pid in range(2, 10):
                tasks.start_soon(keep_calling, pid)
            seen = await replaced(set())
            (tmp_path / "helper.py").write_text("half an upload")
            os.kill(*seen, signal.SIGKILL)
            seen = await replaced(seen)
            assert (await probe.call(4)).string() == repr((1, client.local_address(), client.local_sid(), "first"))
            with refused("PythonCore::KeyError"):
                await probe.call(2)
            with refused("Core::OperationAborted"):
                await probe.call(3)
            await replaced(seen)
            with refused("Core::Timeout"):
                await probe.call(5)
            await probe.call(4)
            over.set()

        with refused("Core::InvalidArgument"):
            async with login(server, 2**32, secret="from the script"):
                pass
        await server.nexq("ban", 77)
        with refused("RendezVous::AccountDisabled"):
            async with login(server, 77, secret="from the script"):
                pass
        [last] = interpreters(server)
        os.kill(last, signal.SIGSTOP)
        os.kill(running_processes()[last], signal.SIGKILL)
        wait_until(lambda: last not in running_processes(), "the interpreter to end with its worker")

    runs = list(map(int, (tmp_path / "runs").read_text().split()))
    assert len(runs) == len(set(runs))
    assert {outcome for outcome in answered.values() if isinstance(outcome, str)} == {"Core::OperationAborted"}
    assert all(text in server.log() for text in ('{}["absent"]', "KeyError: 'absent'", "has been silent for 4 s"))


@pytest.mark.long
async def test_a_script_with_children_sockets_and_state_goes_through_reloads(tmp_path, watched):
    server = with_script(tmp_path, UNTIDY, plugins=("auth", "secure", "ranking"))
    with watched(server):
        async with rmc.connect(server.client_settings(), "127.0.0.1", server.auth_port) as anonymous:
            assert [(await Diagnostics(anonymous).call(1)).u32() for _ in range(2)] == [1, 2]
        async with login(server, 1000) as kicked, anyio.create_task_group() as tasks:
            await kicked.request(96, 2, b"", noresponse=True)
            await kicked.request(96, 1, b"", noresponse=True)
            tasks.start_soon(disconnected, kicked)

        async with login(server, 1001) as client:
            await Diagnostics(client).call(1)
            server.config["games"] = {"default": {}}
            server.config["python"]["own"]["game"] = "default"
            server.add_game("second")
            server.config_file.write_text(json.dumps(server.config))
            await server.nexq("reload")
            assert (await Diagnostics(client).call(1)).u32() == 2
        assert (tmp_path / "admin.sock").is_socket()

        (tmp_path / "script.py").write_text(UNTIDY.replace("[Counter()], key", "[Scores()], key"))
        await server.nexq("reload")
        assert (tmp_path / "saved").exists()
        async with login(server, 1001) as client:
            assert await ranking.RankingClient(client).get_common_data(0) == b"script"
            assert (await client.request(112, 60, b"")).endswith(b"script")

    assert ("call 1 of 1000" in server.log(), "call 2 of 1000" in server.log()) == (True, False)
    children = set(map(int, (tmp_path / "children").read_text().split()))
    assert len(children) == 5
    wait_until(lambda: not children & set(running_processes()), "the script's children to end")


@pytest.mark.parametrize(
    ("source", "entry", "sentence"),
    [
        ("\n\ndef (", {}, "script.py line 3: SyntaxError"),
        ("\nimport absent", {}, "script.py line 2: ModuleNotFoundError: No module named 'absent'."),
        ("pass", {}, "script.py ended without serving"),
        ("", {"interpreter": "venv/bin/python"}, "nexq.yaml line "),
        ("from nintendo.nex import rmc", {"interpreter": "bare/bin/python"}, "line 1: ModuleNotFoundError"),
    ],
    ids=["syntax", "import", "no-server", "interpreter", "library"],
)
def test_a_mistake_is_one_sentence_with_its_place(tmp_path, source, entry, sentence):
    if entry.get("interpreter") == "bare/bin/python":
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    result = with_script(tmp_path, source, **entry).offline("check", check=False)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert sentence in result.stderr
