"""Ports, processes and tools of the machine that the tests run on."""

import itertools
import os
import random
import re
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

# Below the range from which the kernel hands out ports, so that no client takes one between a check and a bind.
# Each of pytest-xdist's processes has 3,000 of its own.
_process = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) % 4
_ports = itertools.count(20000 + 3000 * _process + random.SystemRandom().randrange(1500))


def free_port() -> int:
    """Returns a loopback port that is free for both TCP and UDP, and never the same one twice."""
    while True:
        port = next(_ports)
        with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
            try:
                tcp.bind(("127.0.0.1", port))
                udp.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


def require(present: object, missing: str) -> None:
    """Skips the test for want of a tool, or fails it under CI=true."""
    if not present:
        if os.environ.get("CI") == "true":
            pytest.fail(missing)
        pytest.skip(missing)


def wait_until(condition: Callable[[], object], what: str, timeout: float = 90) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        time.sleep(0.05)


def running_processes() -> dict[int, int]:
    """Maps each running process to its parent."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,state="], text=True)
    rows = (line.split() for line in table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def process_tree(root: int) -> list[int]:
    """Returns a process and all its descendants, parents before their children."""
    parents = running_processes()
    found = [root] if root in parents else []
    for ancestor in found:
        found.extend(pid for pid, parent in parents.items() if parent == ancestor)
    return found


def java_home(version: int) -> str:
    """Finds a Java by JAVA_HOME_<version>, or where Linux distributions put it."""
    releases = sorted(Path("/usr/lib/jvm").glob("*/release"))
    installed = (file.parent for file in releases if re.search(rf'JAVA_VERSION="{version}\b', file.read_text()))
    found = os.environ.get(f"JAVA_HOME_{version}") or next(installed, None)
    require(found, f"Java {version} is not installed; point JAVA_HOME_{version} at it")
    return str(found)
