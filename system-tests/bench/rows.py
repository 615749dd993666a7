"""The measurements. Each takes a running server, and returns figures by the titles of their lines in the table."""

import functools
import json
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from servers import DISTRIBUTION, ROOT, Report, Server, output_of, release, write_accounts

# The accounts that log in again and again, and those that log in once.
REGULARS = range(10_000, 10_050)
NEWCOMERS = range(20_000, 20_400)
MATCH_PLAYERS = range(30_000, 31_032)
CROWD_GENERATORS = 6
BYTES_PER_UNIT = {"B": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}

Figures = dict[str, float]


@dataclass(frozen=True)
class Scale:
    """Multiplies every time, and the clients of the `idle` and `crowd` rows."""

    time: float
    clients: float

    def times(self, warm_up: float, measured: float) -> list[str]:
        return [f"--warm-up={warm_up * self.time * 1000:.0f}ms", f"--time={measured * self.time * 1000:.0f}ms"]


def cpu_us_per_call(report: Report) -> float:
    return float(1e6 * report["server"]["cpu_seconds"] / report["calls"])


def footprint(server: Server, scale: Scale) -> Figures:
    time.sleep(3 * scale.time)
    before = server.cpu_seconds()
    time.sleep(6 * scale.time)
    figures = {
        "No clients: CPU, % of a core": 100 * (server.cpu_seconds() - before) / (6 * scale.time),
        "No clients: memory (PSS), MiB": server.pss_mib(),
    }
    return figures if server.ready_seconds is None else figures | {"Start to ready, s": server.ready_seconds}


def idle(server: Server, scale: Scale) -> Figures:
    """Both the warm-up and the measured time hold a round of pings."""
    clients = round(10_000 * scale.clients)
    report = server.load("idle", f"--connections={clients}", *scale.times(11, 10))
    used = report["server"]
    return {
        f"{clients:,} idle: memory per connection, KiB": (used["pss_bytes"] - used["pss_bytes_before"])
        / (1024 * clients),
        f"{clients:,} idle: CPU, % of a core": 100 * used["cpu_seconds"] / report["seconds"],
    }


def echo(server: Server, scale: Scale) -> Figures:
    """On two busy cores the JIT compilers take a tenth of the server's time for the first twenty seconds."""
    report = server.load("echo", "--connections=1000", *scale.times(25, 10))
    return {
        "Echo, 1,000 connections: CPU per call, µs": cpu_us_per_call(report),
        "Echo, 1,000 connections: calls/s": report["calls_per_second"],
    }


def blocking(server: Server, scale: Scale) -> Figures:
    report = server.load("echo-blocking", "--connections=1000", *scale.times(10, 5))
    return {"EchoBlocking, 1,000 connections: CPU per call, µs": cpu_us_per_call(report)}


def round_trip(server: Server, scale: Scale) -> Figures:
    report = server.load("echo", "--connections=1", *scale.times(4, 2))
    return {"One connection: round trip p50, µs": report["latency_us"]["p50"]}


def tail(server: Server, scale: Scale) -> Figures:
    report = server.load("echo", "--connections=1000", "--rate=10000", *scale.times(6, 4))
    return {
        "10,000 calls/s: p50, ms": report["latency_us"]["p50"] / 1000,
        "10,000 calls/s: p99, ms": report["latency_us"]["p99"] / 1000,
        "10,000 calls/s: CPU per call, µs": cpu_us_per_call(report),
    }


def light(server: Server, scale: Scale) -> Figures:
    report = server.load("echo", "--connections=1000", "--rate=1000", *scale.times(6, 4))
    return {
        "1,000 calls/s: p99, ms": report["latency_us"]["p99"] / 1000,
        "1,000 calls/s: CPU per call, µs": cpu_us_per_call(report),
    }


def large(server: Server, scale: Scale) -> Figures:
    report = server.load("fill", "--size=64KiB", "--connections=1", *scale.times(1, 2))
    return {"64 KiB reply: p50, ms": report["latency_us"]["p50"] / 1000}


def garbage(server: Server, scale: Scale) -> Figures:
    status = json.loads(server.control("status", "--json"))
    parts = {"front": [status["front"]["pid"]], "workers": [worker["pid"] for worker in status["workers"]]}

    def allocated(pids: list[int]) -> int:
        dumps = "".join(output_of([jdk_tool("jcmd"), str(pid), "Thread.print", "-e"], server.directory) for pid in pids)
        return sum(int(count) * BYTES_PER_UNIT[unit] for count, unit in re.findall(r" allocated=(\d+)(\w)", dumps))

    with server.generators([["echo", "--connections=1000", *scale.times(0, 4)]]) as generators:
        before = {name: allocated(pids) for name, pids in parts.items()}
        calls = release(generators)[0]["total_calls"]
    return {
        f"Garbage per Echo in the {name}, bytes": (allocated(pids) - before[name]) / calls
        for name, pids in parts.items()
    }


def crowd(server: Server, scale: Scale) -> Figures:
    """All the clients take turns, a thousand at a time. One generator would run out of files and ports."""
    clients = round(100_000 * scale.clients)
    options = [
        [
            f"--source=127.0.0.{10 + number}",
            f"--connections={len(range(number, clients, CROWD_GENERATORS))}",
            f"--in-flight={len(range(number, 1000, CROWD_GENERATORS))}",
            f"--pid={server.pid}",
            *scale.times(15, 6),
        ]
        for number in range(CROWD_GENERATORS)
    ]
    with server.generators(options) as generators:
        reports = release(generators)
    first, rate = reports[0], sum(report["calls_per_second"] for report in reports)
    return {
        f"Echo, {clients:,} connections: CPU per call, µs": 1e6
        * first["server"]["cpu_seconds"]
        / first["seconds"]
        / rate,
        f"Echo, {clients:,} connections: calls/s": rate,
        f"Echo, {clients:,} connections: memory (PSS), MiB": first["server"]["pss_bytes"] / (1 << 20),
    }


def restart(server: Server, scale: Scale, clients: int = 10_000) -> Figures:
    """The longest call includes the wait for a resend, if its request found the socket's buffer full."""
    clients = round(clients * scale.clients)
    count = 1 if clients <= 10_000 else CROWD_GENERATORS
    options = [
        [
            f"--source=127.0.0.{10 + number}",
            f"--connections={len(range(number, clients, count))}",
            f"--rate={2000 // count}",
            *scale.times(5, 30),
        ]
        for number in range(count)
    ]
    with server.generators(options) as generators, ThreadPoolExecutor() as thread:
        reports = thread.submit(release, generators)
        time.sleep(8 * scale.time)
        server.control("restart")
        longest = max(report["latency_us"]["max"] for report in reports.result())
    pauses = re.findall(r"after a pause of (\d+) ms", (server.directory / "errors.log").read_text())
    return {
        f"Restart, {clients:,} connections: pause, ms": float(pauses[-1]),
        f"Restart, {clients:,} connections: longest call, ms": longest / 1000,
    }


def script(server: Server, scale: Scale) -> Figures:
    """The library drops clients of its own transport at 100 connections."""
    report = server.load("echo", "--connections=32", *scale.times(15, 5))
    return {"Echo in Python, 32 connections: calls/s": report["calls_per_second"]}


def logins(server: Server, scale: Scale) -> Figures:
    for name, pids in {"accounts": [*REGULARS, *NEWCOMERS], "regulars": REGULARS, "newcomers": NEWCOMERS}.items():
        write_accounts(server.directory / f"{name}.yaml", pids)
    server.control("reload")
    cached = server.load("login", "--set=accounts=regulars.yaml", "--connections=32", *scale.times(20, 5))
    cold = server.load("login", "--set=accounts=newcomers.yaml", "--connections=32", "--once")
    server.control("reload")
    back = server.load("login", "--set=accounts=accounts.yaml", "--connections=32", *scale.times(0, 5))
    return {
        "Logins/s, key cached": cached["calls_per_second"],
        "Logins/s, first of each": cold["calls_per_second"],
        "Logins/s, returning just after a reload": back["calls_per_second"],
    }


def match(server: Server, scale: Scale) -> Figures:
    write_accounts(server.directory / "players.yaml", MATCH_PLAYERS)
    report = server.load("match", "--set=accounts=players.yaml", "--connections=32", *scale.times(25, 10))
    return {"Auto-match and leave, PostgreSQL: pairs/s": report["calls_per_second"]}


def scaling(server: Server, scale: Scale) -> Figures:
    rates = {}
    for workers in (1, 4):
        server.control("scale", str(workers))
        rates[workers] = server.load("sleep", "--connections=500", *scale.times(8, 3))["calls_per_second"]
    return {
        "50 ms handlers, 1 worker: calls/s": rates[1],
        "50 ms handlers, 4 workers: calls/s": rates[4],
        "50 ms handlers, 4 workers against 1": rates[4] / rates[1],
    }


def lane(server: Server, scale: Scale) -> Figures:
    source = ROOT / "system-tests/src/test/java/org/nexq/system/bench/LaneBenchmark.java"
    path = ["-cp", f"{DISTRIBUTION}/lib/*:."]
    output_of([jdk_tool("javac"), "-proc:none", *path, "-d", ".", str(source)], server.directory)
    flags = [f"@{DISTRIBUTION}/lib/jvm.options", "-XX:+UseSerialGC"]
    printed = output_of([jdk_tool("java"), *flags, *path, "org.nexq.system.bench.LaneBenchmark"], server.directory)
    return {
        "One lane: million 64-byte messages/s": float(re.findall(r"throughput: ([\d.]+)", printed)[0]),
        "One lane: round trip p50, µs": float(re.findall(r"p50 (\d+)", printed)[0]),
    }


def jdk_tool(name: str) -> str:
    return str(Path(os.environ["JAVA_HOME"], "bin", name)) if os.environ.get("JAVA_HOME") else name


Row = Callable[[Server, Scale], Figures]

# In the order in which they run: memory is measured on a fresh server, and the later rows replace processes.
FOR_ANY: dict[str, Row] = {
    "footprint": footprint,
    "idle": idle,
    "echo": echo,
    "blocking": blocking,
    "round-trip": round_trip,
    "tail": tail,
    "light": light,
    "large": large,
}
FOR_NEXQ: dict[str, Row] = FOR_ANY | {
    "garbage": garbage,
    "crowd": crowd,
    "restart": restart,
    "crowd-restart": functools.partial(restart, clients=100_000),
    "logins": logins,
    "scaling": scaling,
    "lane": lane,
}
# Its server has a database to itself.
FOR_MATCHMAKING: dict[str, Row] = {"match": match}
# Its server runs the script that the NintendoClients peer is.
FOR_SCRIPT: dict[str, Row] = {"python": script}
ALL = FOR_NEXQ | FOR_MATCHMAKING | FOR_SCRIPT
IN_EVERY_ROUND = (FOR_ANY | FOR_MATCHMAKING).keys() - {"idle"}
# It does not hold a thousand busy connections.
FOR_NINTENDOCLIENTS: dict[str, Row] = {
    name: FOR_ANY[name] for name in ("footprint", "round-trip", "large")
} | FOR_SCRIPT
FOR_FLOOR: dict[str, Row] = {name: FOR_ANY[name] for name in ("echo", "round-trip", "tail")}
