"""The commands of docs/bringing-up.md, in their order: from a silent server to a first plugin."""

import contextlib
import os
import re
import subprocess
import zipfile

import anyio
import pytest
from nintendo.nex import streams

from harness import DISTRIBUTION, ROOT, login, refused
from harness.capture import Tap, save

QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


class Page:
    def __init__(self, server):
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/bringing-up.md").read_text(), re.DOTALL)
        self.commands = "".join(blocks).splitlines()
        self._directory = server.directory
        self._environment = os.environ | {
            "PATH": f"{DISTRIBUTION / 'bin'}:{os.environ['PATH']}",
            # Java 25 would warn of Maven's own use of Unsafe. The tests' JVM does not get this property.
            "MAVEN_OPTS": f"{QUICK_JVM} -Dsun.misc.unsafe.memory.access=allow",
            "JDK_JAVA_OPTIONS": QUICK_JVM,
        }

    async def run(self, start):
        command = self.commands.pop(0)
        assert command.startswith(start)
        result = await anyio.run_process(
            command, cwd=self._directory, env=self._environment, stderr=subprocess.STDOUT, check=False
        )
        assert result.returncode == 0, result.stdout.decode()
        return result.stdout.decode()


async def age_and_update(project):
    """Makes the project look like one of an earlier release that was edited on Windows, and moves it to this one."""
    pom = project / "pom.xml"
    current = pom.read_bytes().replace(b"\n", b"\r\n") + "<!-- é -->".encode()
    pom.write_bytes(re.sub(rb"(?<=<nexq.version>)[^<]+", b"0.9-old", current))
    for version in list(project.glob("lib/org/nexq/*/*")):
        version.rename(version.with_name("0.9-old"))
    await anyio.run_process([DISTRIBUTION / "bin/nexq", "new-plugin", project, "--update"])
    assert (pom.read_bytes(), list(project.glob("lib/**/0.9-old"))) == (current, [])


async def visit(client, name):
    request = streams.StreamOut(client.settings)
    request.string(name)
    reply = streams.StreamIn(await client.request(151, 1, request.get()), client.settings)
    return reply.string(), reply.u32()


@pytest.mark.anyio
async def test_the_page_leads_from_silence_to_a_first_served_method(start, monkeypatch):
    server = start(config={"game.access-key": "12345678"})
    assert not server.directory.is_relative_to(ROOT)
    page, game = Page(server), server.client_settings({"prudp.access_key": "6f599f81"})
    with contextlib.suppress(Exception), anyio.move_on_after(0.5):
        async with login(server, 1000, settings=game):
            pytest.fail("The wrong key was accepted.")
    assert "game.access-key: 6f599f81" in await page.run("nexq doctor")

    server.stop()
    server.config["game"]["access-key"] = "6f599f81"
    server.start()
    tap = Tap(monkeypatch)
    async with login(server, 1000) as client:
        with refused("Core::NotImplemented"):
            await visit(client, "Ann")
        assert "151:1, which nobody serves" in await page.run("nexq doctor")
        assert "0400416e6e00" in await page.run("nexq trace")
        save(server.directory / "game.pcap", tap.records)
        assert "player 1000 151:1(6 undecoded bytes: 0x0400416e6e00)" in await page.run("nexq decode")

        await page.run("nexq new-plugin")
        await age_and_update(server.directory / "my-game")
        build = await page.run("mvn")
        assert "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0" in build
        assert "WARN" not in build
        (sources,) = server.directory.glob("my-game/lib/org/nexq/nexq-api/*/*-sources.jar")
        assert zipfile.Path(sources, "org/nexq/api/Plugin.java").exists()
        await page.run("mkdir")
        await page.run("nexq reload")

        assert await visit(client, "Ann") == ("Hello, Ann", 1)
        assert await visit(client, "アン") == ("Hello, アン", 2)
        assert '"Hello, アン"' in await page.run("nexq trace")
    assert page.commands == []
