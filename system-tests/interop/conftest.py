"""Fixtures. A server takes seconds to start, so a test that can share one takes `stock` or `shared`."""

import contextlib
import functools
import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from harness import STOCK_PLUGINS, Postgres, Server, free_port, require, resend_race
from harness.lobbies import QUICK_LOGINS
from harness.s3 import S3
from harness.system import wait_until

TEST_SECONDS = int(os.environ.get("NEXQ_TEST_SECONDS", 600))
SHARED_CONFIG = {"settings.utility": {"integers": {10: {0: 60, 65535: -1}}, "strings": {0: {1: "Splatfest"}}}}

_running: list[Server] = []


def pytest_configure() -> None:
    resend_race.install()
    # SIGTERM ends the run as Ctrl-C does, with its servers stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if any(part in item.name.partition("[")[2] for mark in item.iter_markers("long_with") for part in mark.args):
            item.add_marker(pytest.mark.long)


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@contextlib.contextmanager
def _watched(server: Server) -> Iterator[Server]:
    with server:
        _running.append(server)
        try:
            yield server
        finally:
            _running.remove(server)


@pytest.fixture(scope="session")
def watched() -> Callable[[Server], contextlib.AbstractContextManager[Server]]:
    """Runs a server for a fixture of wider scope, and shows its log if a test fails meanwhile."""
    return _watched


@pytest.fixture
def start(tmp_path: Path) -> Iterator[Callable[..., Server]]:
    """Starts servers of the test's own. Takes the arguments of `Server` after the directory."""
    with contextlib.ExitStack() as servers:

        def start_one(*arguments: Any, **options: Any) -> Server:
            directory = tmp_path / f"server{len(list(tmp_path.glob('server*')))}"
            return servers.enter_context(_watched(Server(directory, *arguments, **options)))

        yield start_one


@pytest.fixture(scope="session")
def shared(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[[str], Server]]:
    """Returns the run's one server for a preset, with `STOCK_PLUGINS`, HPP and two workers.

    Take accounts from its `new_pid`, and leave its processes alone.
    """
    with contextlib.ExitStack() as servers:

        @functools.cache
        def server_for(preset: str) -> Server:
            directory = tmp_path_factory.mktemp(preset)
            server = Server(directory, preset, plugins=STOCK_PLUGINS, workers=2, hpp=True, config=SHARED_CONFIG)
            return servers.enter_context(_watched(server))

        yield server_for


@pytest.fixture(params=["wiiu", "switch"], ids=["nex3.5", "nex4.6"])
def stock(request: pytest.FixtureRequest, shared: Callable[[str], Server]) -> Server:
    """Runs the test against the shared servers for NEX 3.5 and NEX 4.6."""
    return shared(request.param)


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def nats() -> Iterator[str]:
    program = shutil.which("nats-server", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    require(program, "nats-server is not installed")
    port = free_port()

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(
        [str(program), "--addr", "127.0.0.1", "--port", str(port)], stderr=subprocess.DEVNULL
    ) as process:
        try:
            wait_until(listening, "NATS")
            yield f"nats://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="session")
def s3() -> Iterator[S3]:
    with S3() as server:
        yield server


@pytest.fixture(
    scope="session",
    params=[
        "sqlite-embedded",
        "postgresql-s3",
        pytest.param("sqlite-s3", marks=pytest.mark.long),
        pytest.param("postgresql-embedded", marks=pytest.mark.long),
    ],
)
def new_stores(request: pytest.FixtureRequest) -> Callable[[], dict[str, Any]]:
    """Runs the test with each database and file store. The value returns the `config` that selects empty ones."""

    def new() -> dict[str, Any]:
        config: dict[str, Any] = {"listen.object-port": free_port()}
        if "postgresql" in request.param:
            config["store.url"] = request.getfixturevalue("postgres").new_database()
        if "s3" in request.param:
            config["store.s3.url"] = request.getfixturevalue("s3").new_place()
        return config

    return new


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request: pytest.FixtureRequest) -> dict[str, str]:
    """Runs the test on both databases. The value is the `config` that selects an empty one."""
    if request.param == "sqlite":
        return {}
    return {"store.url": request.getfixturevalue("postgres").new_database()}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    """Fails a test that hangs, as NintendoClients does on a call that is never answered."""

    def expire(*_: object) -> None:
        pytest.fail(f"The test took more than {TEST_SECONDS} s")

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(TEST_SECONDS)
    try:
        return (yield)
    except ExceptionGroup as group:
        # Each connection wraps an error in more groups, and a traceback shows only ten.
        cause: BaseException = group
        while isinstance(cause, ExceptionGroup) and len(cause.exceptions) == 1:
            cause = cause.exceptions[0]
        raise cause from None
    finally:
        signal.alarm(0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport() -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Shows the end of the servers' logs with a failure."""
    report = yield
    if report.failed:
        report.sections.extend((f"log of {server.directory}", server.log()[-4000:]) for server in _running)
    return report


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def services(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[dict[str, Server]]:
    """One server on each database, with the smaller stock plugins. The value has its games by name."""
    config = {"store.url": request.getfixturevalue("postgres").new_database()} if request.param != "sqlite" else {}
    plugins = "auth secure matchmaking utility ranking2 messaging referee health subscriber subscription rating"
    server = Server(tmp_path_factory.mktemp("services"), plugins=plugins.split(), config=config | QUICK_LOGINS)
    ranking2 = {
        "categories": {7: {"order": "ascending", "max-score": 99, "reset": "monthly", "reset-months": ["march"]}},
        "charts": {1: {"category": 7, "lowest": 0, "width": 10, "bins": 3}},
    }
    server.config["settings"] = {"ranking2": ranking2}
    legacy = {"plugins": ["auth", "secure", "ranking-legacy", "storage-manager"]}
    games = {
        "wiiu": server.add_game("wiiu"),
        "switch": server.add_game("switch", "switch"),
        "nex2": server.add_game("nex2", "3ds", legacy),
        "nex1": server.add_game("nex1", "friends", legacy),
    }
    with _watched(server):
        yield games
