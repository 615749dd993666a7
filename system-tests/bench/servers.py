"""The servers that the benchmark measures, and `nexq bench` as their load."""

import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DISTRIBUTION = ROOT / "launcher/target/nexq"
NEXQ = str(DISTRIBUTION / "bin/nexq")

FLOOR_CLASSES = ROOT / "launcher/target/test-classes"
# The flags are those that bin/nexq gives to `nexq bench`.
FLOOR = (
    "java",
    f"@{DISTRIBUTION}/lib/jvm.options",
    *("-Xms128m", "-Xmn64m", "-XX:+UseSerialGC"),
    *("-cp", f"{FLOOR_CLASSES}:{DISTRIBUTION}/lib/*"),
    "org.nexq.internal.launcher.bench.BareBench",
)

Report = dict[str, Any]


class BenchError(Exception):
    """A measurement that gave no figure, with the reason."""


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    directory: Path
    ready_seconds: float | None = None
    generator: tuple[str, ...] = (NEXQ, "bench")

    def pids(self) -> list[int]:
        """Returns the server's process and all that it has started."""
        pids = [self.pid]
        for pid in pids:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                pids += map(int, children.read_text().split())
        return pids

    def pss_mib(self) -> float:
        lines = [line for pid in self.pids() for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
        return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024

    def cpu_seconds(self) -> float:
        """Reads each process's CPU clock, which is exact where the ticks in /proc are sampled."""
        return sum(time.clock_gettime((~pid << 3) | 2) for pid in self.pids())

    def control(self, *arguments: str) -> str:
        return output_of([NEXQ, *arguments], self.directory)

    def load(self, *options: str) -> Report:
        """Runs one generator to its end."""
        with self.generators([[f"--pid={self.pid}", *options]]) as generators:
            return release(generators)[0]

    @contextmanager
    def generators(self, options_of_each: list[list[str]]) -> Iterator[list[subprocess.Popen[str]]]:
        """Starts generators, which connect their clients and then wait for `release`."""
        with ExitStack() as stack:
            generators = []
            for options in options_of_each:
                command = [*self.generator, "--quiet", "--json", "--pause", f"--port={self.port}", *options]
                generators.append(stack.enter_context(running(command, self.directory, subprocess.PIPE)))
                if first_line(generators[-1]) != "connected":
                    raise BenchError(generators[-1].communicate()[1].strip())
            yield generators


def release(generators: list[subprocess.Popen[str]]) -> list[Report]:
    """Lets the generators call, all at once. A run with a wrong reply or a dropped client gives no figure."""
    for generator in generators:
        print(file=generator.stdin, flush=True)
    reports = []
    for generator in generators:
        report, errors = generator.communicate()
        if generator.returncode != 0:
            raise BenchError(errors.strip())
        reports.append(json.loads(report))
        if reports[-1]["calls"] == 0 and reports[-1]["workload"] != "idle":
            raise BenchError("No call was answered in the measured time.")
    return reports


@contextmanager
def started(command: list[str], directory: Path, generator: tuple[str, ...] = Server.generator) -> Iterator[Server]:
    """Runs a server that listens on the port given as {port}, and prints a line that starts with `ready`."""
    port = free_port(socket.SOCK_DGRAM)
    log = directory / "errors.log"
    begin = time.monotonic()
    with (
        log.open("w") as errors,
        running([word.replace("{port}", str(port)) for word in command], directory, errors.fileno()) as process,
    ):
        if not first_line(process).startswith("ready"):
            raise BenchError(f"{command[0]} did not start: {log.read_text().strip()[-300:]}")
        yield Server(port, process.pid, directory, time.monotonic() - begin, generator)


@contextmanager
def postgres(directory: Path) -> Iterator[str]:
    """Runs a new PostgreSQL at its default settings, and gives its address as HOST:PORT/DATABASE?user=NAME."""
    initdb = shutil.which("initdb") or max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)
    if initdb is None:
        raise BenchError("The row needs PostgreSQL's initdb.")
    # It refuses to run as root, which everybody is in the benchmark's namespace.
    as_user = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
    output_of([*as_user, initdb, "--username=nexq", "--auth=trust", "postgres"], directory)
    port, programs = free_port(socket.SOCK_STREAM), Path(initdb).resolve().parent
    control = [*as_user, str(programs / "pg_ctl"), "--pgdata=postgres", "--log=postgres.log"]
    output_of([*control, "start", "-o", f"-p {port} -h 127.0.0.1 -k ''"], directory)
    try:
        yield f"127.0.0.1:{port}/postgres?user=nexq"
    finally:
        output_of([*control, "stop", "--mode=immediate"], directory)


@contextmanager
def started_with_postgres(command: list[str], directory: Path) -> Iterator[Server]:
    """As `started`, with the address of a database of its own in place of {database}."""
    with (
        postgres(directory) as database,
        started([word.replace("{database}", database) for word in command], directory) as server,
    ):
        yield server


def write_accounts(file: Path, pids: Iterable[int]) -> None:
    file.write_text("".join(f"- {{pid: {pid}, password: pw{pid}}}\n" for pid in pids))


def nexq_command(directory: Path, pids: Iterable[int] = (1000,), plugin: str = "diagnostics") -> list[str]:
    """Writes the files of a NexQ server with default settings and two workers, and returns its command."""
    write_accounts(directory / "accounts.yaml", pids)
    return [
        NEXQ,
        "run",
        "--workers=2",
        f"--set=plugins=[auth, secure, {plugin}]",
        "--set=accounts=accounts.yaml",
        "--set=listen.auth-port={port}",
        f"--set=listen.secure-port={free_port(socket.SOCK_DGRAM)}",
        f"--set=listen.admin-port={free_port(socket.SOCK_STREAM)}",
    ]


@contextmanager
def running(command: list[str], directory: Path, errors: int) -> Iterator[subprocess.Popen[str]]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=directory, stdin=pipe, stdout=pipe, stderr=errors, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def first_line(process: subprocess.Popen[str]) -> str:
    return process.stdout.readline().strip() if process.stdout else ""


def output_of(command: list[str], directory: Path) -> str:
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(f"{command[0]} failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout


def free_port(kind: socket.SocketKind) -> int:
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
