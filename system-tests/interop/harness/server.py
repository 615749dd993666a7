"""`nexq run` as a user starts it, from the built distribution."""

import contextlib
import copy
import http.client
import itertools
import json
import os
import re
import signal
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import anyio
from nintendo.nex import settings

from harness.system import free_port, process_tree, running_processes, wait_until

ROOT = Path(__file__).resolve().parents[3]
DISTRIBUTION = Path(os.environ.get("NEXQ_DISTRIBUTION", ROOT / "launcher/target/nexq"))
STOCK_PLUGINS = (
    "auth",
    "secure",
    "diagnostics",
    "nat-traversal",
    "matchmaking",
    "ranking",
    "utility",
    "message-delivery",
)
ACCESS_KEY = "6f599f81"
PIDS = range(1000, 2000)

# Each preset's name in NintendoClients, and the NEX version that it defaults to.
PRESETS = {
    "wiiu": ("default", "3.5.0"),
    "3ds": ("3ds", "2.4.3"),
    "friends": ("friends", "1.1.0"),
    "switch": ("switch", "4.6.0"),
}


def password(pid: int) -> str:
    return f"password-{pid}"


class Server:
    """A supervisor with its front and workers, on free ports, with accounts for the pids 1000 to 1999.

    `config` is laid over the generated nexq.yaml. Its keys may be dotted, as in `{"prudp.close-after": "3s"}`.
    With a `config_file`, the server runs from that, and only its ports and accounts are overridden.
    """

    def __init__(
        self,
        directory: Path,
        preset: str = "wiiu",
        *,
        nex_version: str | None = None,
        plugins: Iterable[str] = ("auth", "secure", "diagnostics"),
        workers: int = 1,
        hpp: bool = False,
        config: Mapping[str, Any] | None = None,
        config_file: Path | None = None,
    ) -> None:
        self.directory = directory
        self.state = directory / "run"
        self.config_file = directory / "nexq.yaml"
        self._given_file = config_file
        self.preset = preset
        self.nex_version = nex_version or PRESETS[preset][1]
        self.workers = workers
        self.auth_port, self.secure_port, self.admin_port, self.hpp_port = (free_port() for _ in range(4))
        self.process: subprocess.Popen[bytes] | None = None
        self.jvm_options = os.environ.get("NEXQ_OPTS", "") + " -Dio.netty.leakDetection.level=paranoid"
        self._unused_pids = iter(PIDS[500:])

        self.config: dict[str, Any] = {"accounts": "accounts.yaml", "plugins": list(plugins)}
        generated = {
            "game.preset": preset,
            "game.access-key": ACCESS_KEY,
            "game.nex-version": nex_version,
            "listen.auth-port": self.auth_port,
            "listen.secure-port": None if preset == "switch" else self.secure_port,
            "listen.admin-port": self.admin_port,
            "listen.hpp-port": self.hpp_port if hpp else None,
        }
        for key, value in itertools.chain(generated.items(), (config or {}).items()):
            if value is not None:
                _put(self.config, key, value)
        directory.mkdir(parents=True, exist_ok=True)
        accounts = [{"pid": pid, "password": password(pid)} for pid in PIDS]
        (directory / "accounts.yaml").write_text(json.dumps(accounts))

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> Self:
        """Starts, or starts again on the same state, and waits for the `ready` line."""
        launcher = DISTRIBUTION / "bin/nexq"
        assert launcher.exists(), f"{launcher} is missing: build it with `mvn package -DskipTests`"
        environment = os.environ | {"NEXQ_OPTS": self.jvm_options}
        output = self.directory / "stdout.log"
        with output.open("wb") as stdout, (self.directory / "stderr.log").open("ab") as stderr:
            arguments = ["run", "--dir", self.state, "--workers", self.workers, *self._configure()]
            process = subprocess.Popen([launcher, *map(str, arguments)], stdout=stdout, stderr=stderr, env=environment)
        self.process = process
        try:
            wait_until(lambda: "\nready" in "\n" + output.read_text() or process.poll() is not None, "`ready`", 200)
            assert process.poll() is None, f"nexq run exited with {process.returncode}:\n{self.log()}"
        except BaseException:
            self.kill()
            raise
        return self

    def add_game(self, name: str, preset: str = "wiiu", config: Mapping[str, Any] | None = None) -> Self:
        """Adds an entry to `games`, before the start. Returns this server as that game's clients need to see it."""
        game = copy.copy(self)
        game.preset, game.nex_version = preset, PRESETS[preset][1]
        game.auth_port, game.secure_port = free_port(), free_port()
        game.config = {
            "game": self.config["game"] | {"preset": preset},
            "listen": {"auth-port": game.auth_port, "secure-port": game.secure_port},
        }
        for key, value in (config or {}).items():
            _put(game.config, key, value)
        self.config.setdefault("games", {})[name] = game.config
        return game

    def _configure(self) -> list[object]:
        if self._given_file is None:
            self.config_file.write_text(json.dumps(self.config, indent=2))
            return ["--config", self.config_file]
        ports = [f"--set=listen.{key}={port}" for key, port in self.config["listen"].items()]
        return ["--config", self._given_file, f"--set=accounts={self.directory / 'accounts.yaml'}", *ports]

    def stop(self) -> None:
        """Sends SIGTERM, and insists on a clean exit that leaves no process."""
        if self.process is None:
            return
        pids = self.pids()
        if self.preset == "switch" or "hpp-port" in self.config["listen"]:
            self._provoke_leak_reports(pids)
        self.process.terminate()
        try:
            code = self.process.wait(60)
            assert not set(pids) & set(running_processes()), "nexq run left processes behind"
            assert code == 0, f"nexq run exited with {code}:\n{self.log()}"
            assert "LEAK:" not in self.log(), self.log()
        finally:
            self._kill(pids)

    def _provoke_leak_reports(self, pids: list[int]) -> None:
        """Netty reports a leaked buffer only after a collection and a later allocation."""
        for pid in pids:
            with contextlib.suppress(OSError):
                if "front" in Path(f"/proc/{pid}/cmdline").read_text().split("\0"):
                    jcmd = Path(f"/proc/{pid}/exe").resolve().with_name("jcmd")
                    subprocess.run([jcmd, str(pid), "GC.run"], capture_output=True, timeout=60)
                    self.is_ready()

    def kill(self) -> None:
        """Ends every process at once with SIGKILL."""
        self._kill(self.pids())

    def pids(self) -> list[int]:
        return process_tree(self.process.pid) if self.process else []

    def _kill(self, pids: list[int]) -> None:
        # Frozen first, so that none has the time to notice another's end and tidy up.
        for sent, pid in itertools.product((signal.SIGSTOP, signal.SIGKILL), set(pids) & set(running_processes())):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, sent)
        if self.process:
            self.process.wait()
            self.process = None
        wait_until(lambda: not set(pids) & set(running_processes()), "the killed processes to end")

    def command(self, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Runs `nexq ARGUMENTS` against this server. It blocks: with clients connected, use `anyio.to_thread`."""
        command = [str(DISTRIBUTION / "bin/nexq"), *arguments, "--dir", str(self.state)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert not check or result.returncode == 0, f"{arguments} exited with {result.returncode}: {result.stderr}"
        return result

    async def nexq(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        """As `command`, while clients go on."""
        return await anyio.to_thread.run_sync(lambda: self.command(*map(str, arguments), check=check))

    def offline(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Runs a command that takes this server's config, whether or not the server has ever run."""
        return self.command(*map(str, [*arguments, *self._configure()]), check=check)

    def status(self) -> dict[str, Any]:
        return json.loads(self.command("status", "--json").stdout)

    def metric(self, series: str) -> float:
        """Sums the series of /metrics that have this name and these labels, as in `name{label="value"}`."""

        def parse(text: str) -> tuple[str, set[str]]:
            return text.partition("{")[0], set(re.findall(r'\w+="[^"]*"', text))

        name, labels = parse(series)
        lines = (line.rpartition(" ") for line in self.get("/metrics")[1].splitlines())
        samples = ((*parse(text), value) for text, _, value in lines)
        values = [float(value) for found, has, value in samples if found == name and has >= labels]
        assert values, f"/metrics has no {series}"
        return sum(values)

    def is_ready(self) -> bool:
        try:
            return self.get("/readyz")[0] == 200
        except OSError:
            return False

    def get(self, path: str) -> tuple[int, str]:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.admin_port, timeout=30)) as admin:
            admin.request("GET", path)
            response = admin.getresponse()
            return response.status, response.read().decode()

    def log(self) -> str:
        return "".join(path.read_text(errors="replace") for path in sorted(self.directory.glob("std*.log")))

    def new_pid(self) -> int:
        """Returns an account that no other test of this server has been given, from 1500 up."""
        return next(self._unused_pids)

    @property
    def certificate(self) -> Path:
        """The self-signed certificate that a TLS listener makes."""
        return self.state / "tls/cert.pem"

    def client_settings(self, overrides: Mapping[str, Any] | None = None) -> settings.Settings:
        """Returns NintendoClients' own settings for this server's preset."""
        major, minor, patch = map(int, self.nex_version.split("."))
        result = settings.load(PRESETS[self.preset][0])
        result.configure(self.config["game"]["access-key"], major * 10000 + minor * 100 + patch, 0)
        if self.config["game"].get("key-derivation") == "salted":
            result["kerberos.key_derivation"] = 1
        for key, value in (overrides or {}).items():
            result[key] = value
        return result


def _put(config: dict[str, Any], dotted_key: str, value: Any) -> None:
    *sections, key = dotted_key.split(".")
    for section in sections:
        config = config.setdefault(section, {})
    config[key] = value
