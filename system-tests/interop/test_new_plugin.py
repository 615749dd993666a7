"""A newcomer's first plugin: `nexq new-plugin`, Maven, `nexq reload`, and a call from NintendoClients."""

import os
import shutil
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path

import anyio
import pytest
from nintendo.nex import rmc, streams

from harness import DISTRIBUTION, ROOT, Server, login, refused

QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def run(directory: Path, *command: str) -> str:
    environment = os.environ | {"MAVEN_OPTS": QUICK_JVM, "JDK_JAVA_OPTIONS": QUICK_JVM}
    result = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


async def visit(client: rmc.RMCClient, name: str) -> tuple[str, int]:
    request = streams.StreamOut(client.settings)
    request.string(name)
    reply = streams.StreamIn(await client.request(151, 1, request.get()), client.settings)
    return reply.string(), reply.u32()


@pytest.mark.anyio
async def test_a_new_plugin_builds_and_joins_a_running_server(tmp_path: Path, start: Callable[..., Server]) -> None:
    assert not tmp_path.is_relative_to(ROOT)
    run(tmp_path, str(DISTRIBUTION / "bin/nexq"), "new-plugin", "my-game")
    build = run(tmp_path / "my-game", "mvn", "--batch-mode", "--no-transfer-progress", "package")
    assert "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0" in build
    assert "WARN" not in build
    (jar,) = tmp_path.glob("my-game/target/*.jar")
    assert jar.name == "my-game.jar"
    (sources,) = tmp_path.glob("my-game/lib/org/nexq/nexq-api/*/*-sources.jar")
    assert zipfile.Path(sources, "org/nexq/api/Plugin.java").exists()

    server = start()
    async with login(server, 1000) as client:
        with refused("Core::NotImplemented"):
            await visit(client, "Ann")

        (server.directory / "plugins").mkdir(exist_ok=True)
        shutil.copy(jar, server.directory / "plugins")
        await anyio.to_thread.run_sync(server.command, "reload")

        assert await visit(client, "Ann") == ("Hello, Ann", 1)
        assert await visit(client, "アン") == ("Hello, アン", 2)
