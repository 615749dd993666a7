"""NexQ as an operator gets it: from the archive, or from a clone."""

import contextlib
import fnmatch
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from harness import DISTRIBUTION, ROOT, STOCK_PLUGINS, Diagnostics, Server, player
from harness.system import java_home, wait_until

UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
OWN_LINE = re.compile(r"\S+Z INFO  \S+ (?!console: )|.* The diagnostics plugin is on")


@pytest.fixture
def home() -> Iterator[Path]:
    """A directory outside the checkout, with a space in its name. Pytest's own are closed to other users."""
    with tempfile.TemporaryDirectory(prefix="nexq my games ") as directory:
        yield Path(directory)


@contextlib.contextmanager
def serving(server: Server, nexq: Path, **options: Any) -> Iterator[None]:
    """Runs a plain `nexq run` in the server's directory, and insists on a clean stop."""
    server.config_file.write_text(json.dumps(server.config | {"workers": {"max": 1}}))
    output = server.directory / "stdout.log"
    with output.open("wb") as stdout, (server.directory / "stderr.log").open("wb") as stderr:
        process = subprocess.Popen([nexq, "run"], cwd=server.directory, stdout=stdout, stderr=stderr, **options)
    server.process = process
    try:
        wait_until(lambda: output.read_text() or process.poll() is not None, "`ready`", timeout=600)
        assert output.read_text().startswith("ready"), server.log()
        yield
    finally:
        server.stop()


async def play(server: Server) -> None:
    async with player(server) as guest:
        data = os.urandom(5000)
        assert await Diagnostics(guest.client).echo(data) == data
        assert await guest.sees(guest)


def foreign_lines(server: Server) -> list[str]:
    lines = (server.directory / "stderr.log").read_text().splitlines()
    return [line for line in lines if not OWN_LINE.match(line)]


@pytest.mark.parametrize(
    ("java", "preset", "optimize"),
    [
        (25, "switch", "false"),
        pytest.param(17, "wiiu", "true", marks=pytest.mark.long),
        pytest.param(25, "wiiu", "true", marks=pytest.mark.long),
    ],
)
async def test_the_archive_serves_for_an_ordinary_user_without_a_warning(
    home: Path, java: int, preset: str, optimize: str
) -> None:
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(home), "JAVA_HOME": java_home(java), "NEXQ_OPTIMIZE": optimize}
    if optimize == "false":
        environment["NEXQ_OPTS"] = "-XX:TieredStopAtLevel=1"
    as_user: dict[str, Any] = {"env": environment, **UNPRIVILEGED}
    archive = max(DISTRIBUTION.parent.glob("nexq-*.tar.gz"), key=os.path.getmtime)
    server = Server(home / "game", preset, plugins=STOCK_PLUGINS)
    if UNPRIVILEGED:
        for directory in (home, server.directory):
            shutil.chown(directory, as_user["user"])
    with archive.open("rb") as file:
        subprocess.run(["tar", "-xz"], stdin=file, cwd=home, check=True, **as_user)
    [installation] = home.glob("nexq-*")
    nexq = installation / "bin/nexq"

    with serving(server, nexq, **as_user):
        await play(server)
        version = subprocess.run([nexq, "--version"], cwd=home, capture_output=True, text=True, **as_user)

    assert (f"(Java {java}" in version.stdout, version.stderr) == (True, "")
    assert server.state.stat().st_uid != 0
    assert foreign_lines(server) == []
    for name in ("LICENSE", "share/nexq.yaml", "share/nexq.service"):
        assert (installation / name).is_file()


def test_every_library_has_its_licence() -> None:
    licenses = DISTRIBUTION / "licenses"
    readme = (licenses / "README.md").read_text()
    named = ["nexq-*", *re.findall(r"`([\w*-]+)`", readme)]
    libraries = {re.sub(r"-\d.*", "", jar.name) for jar in DISTRIBUTION.glob("lib/*.jar")} | {"bcprov-jdk18on"}
    without_text = {name for name in libraries if not any(licenses.glob(f"{name}/**/*LICENSE*"))}
    assert {name for name in without_text if not any(fnmatch.fnmatchcase(name, each) for each in named)} == set()
    assert all((licenses / link).is_file() for link in re.findall(r"]\((.*?)\)", readme))


def test_the_archives_example_builds_and_loads(home: Path) -> None:
    archive = max(DISTRIBUTION.parent.glob("nexq-*.tar.gz"), key=os.path.getmtime)
    subprocess.run(["tar", "-xzf", archive, "--strip-components=1"], cwd=home, check=True)
    example = home / "examples/super-mario-maker"
    quick = os.environ | {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    build = subprocess.run(["mvn", "--batch-mode", "package"], cwd=example, env=quick, capture_output=True, text=True)
    assert (build.returncode, "WARN" in build.stdout) == (0, False), build.stdout
    methods = subprocess.run([home / "bin/nexq", "methods"], cwd=example, capture_output=True, text=True, check=True)
    assert "GetApplicationConfig" in methods.stdout


@pytest.mark.long
@pytest.mark.parametrize("java", [17, 25])
async def test_a_fresh_clone_builds_and_serves(home: Path, java: int) -> None:
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), home / "clone"], check=True)
    nexq = home / "nexq"
    nexq.symlink_to(home / "clone/scripts/nexq")
    server = Server(home / "game")

    with serving(server, nexq, env=os.environ | {"JAVA_HOME": java_home(java)}):
        await play(server)

    assert foreign_lines(server) == ["nexq: Building; the first time takes a minute or two."]
