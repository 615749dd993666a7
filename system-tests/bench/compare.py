"""Measures NexQ and its peers in turn, on Linux, and prints the medians of the rounds and NexQ's ratio to each peer."""

import argparse
import os
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import rows
from servers import FLOOR, FLOOR_CLASSES, ROOT, BenchError, Server, nexq_command, started, started_with_postgres

OWN = "NexQ"
IN_NAMESPACE = "NEXQ_BENCH_IN_NAMESPACE"

# Each figure's title, to each server's name, to its value in each round.
Table = dict[str, dict[str, list[float]]]


@dataclass(frozen=True)
class Contender:
    name: str
    rows: dict[str, rows.Row]
    open: Callable[[Path], AbstractContextManager[Server]]
    rounds: int


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"what to measure (default: all): {', '.join(rows.ALL)}")
    add("--rounds", type=int, default=3, help="of NexQ and of each --start and --running peer (default: 3)")
    add("--with", dest="built_in", default="floor,nintendoclients", help="built-in peers, or none (default: both)")
    add(
        "--start",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="a peer to start for each round, which listens on {port} and prints 'ready';"
        " with {database} in its command it is a peer for matchmaking;"
        " the whole run then has a network namespace to itself",
    )
    add("--running", action="append", default=[], metavar="NAME=PORT:PID", help="a peer that runs on loopback already")
    add("--time-scale", type=float, default=1, help="multiplies every warm-up and measured time")
    add("--client-scale", type=float, default=1, help="multiplies the clients of idle and crowd")
    options = parser.parse_args()
    options.built_in = set(options.built_in.split(",")) - {"none"}
    if unknown := (set(options.rows) - set(rows.ALL)) | (options.built_in - {"floor", "nintendoclients"}):
        parser.error(f"there is no row or built-in peer named {', '.join(sorted(unknown))}")
    if min(options.rounds, options.time_scale, options.client_scale) <= 0:
        parser.error("--rounds and the scales must be above zero")
    if options.start and options.running:
        parser.error("a --running peer cannot be reached from the namespace of --start")
    try:
        options.peers = [peer_to_start(text, options.rounds) for text in options.start]
        options.peers += [running_peer(text, options.rounds) for text in options.running]
    except ValueError as error:
        parser.error(str(error))
    return options


def peer_to_start(text: str, rounds: int) -> Contender:
    name, _, command = text.partition("=")
    if "{port}" not in command:
        raise ValueError(f"--start takes NAME=COMMAND with {{port}} in the command, not {text!r}")
    # The peer runs in a directory of its own.
    words = [os.path.abspath(word) if os.path.isfile(word) else word for word in shlex.split(command)]
    if "{database}" in command:
        return Contender(name, rows.FOR_MATCHMAKING, lambda directory: started_with_postgres(words, directory), rounds)
    return Contender(name, rows.FOR_ANY, lambda directory: started(words, directory), rounds)


def running_peer(text: str, rounds: int) -> Contender:
    name, _, place = text.partition("=")
    port, _, pid = place.partition(":")
    if not (port.isdigit() and pid.isdigit() and Path("/proc", pid).exists()):
        raise ValueError(f"--running takes NAME=PORT:PID of a live process, not {text!r}")
    return Contender(name, rows.FOR_ANY, lambda directory: nullcontext(Server(int(port), int(pid), directory)), rounds)


def open_matchmaking(directory: Path) -> AbstractContextManager[Server]:
    command = nexq_command(directory, rows.MATCH_PLAYERS, "matchmaking")
    return started_with_postgres([*command, "--set=store.url=jdbc:postgresql://{database}"], directory)


def contenders(options: argparse.Namespace) -> list[Contender]:
    """The built-in peers only frame the comparison, so one round of them is enough."""
    own = Contender(OWN, rows.FOR_NEXQ, lambda directory: started(nexq_command(directory), directory), options.rounds)
    everyone = [own, Contender(OWN, rows.FOR_MATCHMAKING, open_matchmaking, options.rounds), *options.peers]
    if "nintendoclients" in options.built_in:
        python = Path(os.environ.get("VIRTUAL_ENV", ROOT / ".venv"), "bin/python")
        echo = [str(python), str(Path(__file__).with_name("nintendoclients_echo.py")), "{port}"]
        if python.exists():
            everyone.append(Contender("NintendoClients", rows.FOR_NINTENDOCLIENTS, lambda at: started(echo, at), 1))
            entry = f"--set=python.echo={{script: {echo[1]}, interpreter: {python}}}"
            everyone.append(
                Contender(OWN, rows.FOR_SCRIPT, lambda at: started([*nexq_command(at, plugin="health"), entry], at), 1)
            )
        else:
            say("Skipping NintendoClients, as there is no .venv; scripts/test makes it.")
    if "floor" in options.built_in:
        if FLOOR_CLASSES.is_dir():
            bare = [*FLOOR, "--serve", "--port={port}"]
            everyone.append(Contender("bare UDP", rows.FOR_FLOOR, lambda at: started(bare, at, FLOOR), 1))
        else:
            say("Skipping the floor, which is among the tests' classes; scripts/test builds them.")
    return everyone


def measure(contender: Contender, round_number: int, options: argparse.Namespace, table: Table) -> list[str]:
    """Runs one round of one server, and returns what failed."""
    chosen = {
        name: row
        for name, row in contender.rows.items()
        if name in options.rows or (not options.rows and (round_number == 1 or name in rows.IN_EVERY_ROUND))
    }
    if round_number > contender.rounds:
        return []
    scale = rows.Scale(options.time_scale, options.client_scale)
    # Idle connections get a server of their own: memory wants a fresh one, and no other row should pay for them.
    idle = {"idle": chosen.pop("idle")} if "idle" in chosen else {}
    groups = [group for group in (idle, chosen) if group]
    return [failure for group in groups for failure in run_rows(contender, group, round_number, scale, table)]


def run_rows(
    contender: Contender, chosen: dict[str, rows.Row], round_number: int, scale: rows.Scale, table: Table
) -> list[str]:
    failures = []
    with tempfile.TemporaryDirectory(prefix="nexq-bench") as directory, contender.open(Path(directory)) as server:
        for name, row in chosen.items():
            try:
                for title, value in row(server, scale).items():
                    table[title].setdefault(contender.name, []).append(value)
                    say(f"round {round_number}, {contender.name}: {title}: {number(value)}")
            except (BenchError, OSError) as error:
                failures.append(f"round {round_number}, {contender.name}: {name} failed: {error}")
                say(failures[-1])
    return failures


def render(table: Table, names: list[str]) -> str:
    """A Markdown table: the median, the range where there are several rounds, and then the ratios."""

    def cell(values: list[float]) -> str:
        spread = f" ({number(min(values))} to {number(max(values))})" if len(values) > 1 else ""
        return number(statistics.median(values)) + spread if values else ""

    def ratio(own: list[float], other: list[float]) -> str:
        divisor = statistics.median(other) if own and other else 0
        return f"{statistics.median(own) / divisor:.3g}" if divisor > 0 else ""

    lines = [["", *names, *(f"{OWN} / {name}" for name in names[1:])]]
    for title, values in table.items():
        own, *others = (values.get(name, []) for name in names)
        lines.append([title, cell(own), *map(cell, others), *(ratio(own, other) for other in others)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}" if abs(value) >= 10 else f"{value:.2f}"


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main() -> int:
    options = parse_options()
    if IN_NAMESPACE not in os.environ:
        if subprocess.run([ROOT / "scripts/nexq", "--version"]).returncode != 0:
            return 1
        if options.start:
            # A peer may listen on every interface, and in here there is only loopback.
            os.environ[IN_NAMESPACE] = "true"
            enter = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
            os.execvp(enter[0], [*enter, sys.executable, "-B", *sys.argv])
    everyone = contenders(options)
    table: Table = defaultdict(dict)
    failures = []
    for round_number in range(1, options.rounds + 1):
        for contender in everyone:
            try:
                failures += measure(contender, round_number, options, table)
            except (BenchError, OSError) as error:
                failures.append(f"round {round_number}, {contender.name}: {error}")
                say(failures[-1])
    print(render(table, list(dict.fromkeys(contender.name for contender in everyone))), *failures, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
