"""A throw-away SeaweedFS: a real S3 server, which checks signatures and policies."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import tempfile
import urllib.error
from pathlib import Path
from typing import Self

from harness.files import request
from harness.server import ROOT
from harness.system import free_port, require, wait_until

ACCESS_KEY, SECRET_KEY = "nexq", "s3/secret+key"


class S3:
    def __init__(self) -> None:
        self._program = shutil.which("weed", path=f"{ROOT}/.tools/bin{os.pathsep}{os.environ['PATH']}")
        require(self._program, "SeaweedFS is not installed: weed is neither in .tools/bin nor on the PATH")
        self._directory = Path(tempfile.mkdtemp(prefix="nexq-s3"))
        self._ports = {service: free_port() for service in ("master", "volume", "filer", "s3")}
        self._names = (f"test{number}" for number in itertools.count(1))
        self._filer = f"http://127.0.0.1:{self._ports['filer']}/buckets/nexq"

    def __enter__(self) -> Self:
        identity = {"name": "nexq", "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]}
        (self._directory / "s3.json").write_text(json.dumps({"identities": [identity | {"actions": ["Admin"]}]}))
        options = ["-s3", "-s3.config=s3.json", "-dir=.", "-ip=127.0.0.1", "-s3.port.iceberg=0"]
        options += ["-master.telemetry=false", "-master.raftHashicorp", "-volume.max=30", "-volume.minFreeSpace=1MiB"]
        options += [f"-{service}.localSocket={self._directory}/{service}.sock" for service in ("filer", "s3")]
        for service, port in self._ports.items():
            options += [f"-{service}.port={port}", f"-{service}.port.grpc={free_port()}"]
        with (self._directory / "log").open("wb") as log:
            command = [str(self._program), "server", *options]
            self._process = subprocess.Popen(command, cwd=self._directory, stdout=log, stderr=log)
        try:
            wait_until(self._is_up, "SeaweedFS")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._directory)

    def new_place(self) -> str:
        """Returns the value for `store.s3.url`, with a prefix of its own."""
        return f"http://{ACCESS_KEY}:{SECRET_KEY}@127.0.0.1:{self._ports['s3']}/nexq/{next(self._names)}"

    def put(self, place: str, key: str, contents: bytes) -> None:
        assert request(self._url(place, key), contents, method="PUT")[0] == 201

    def get(self, place: str, key: str) -> bytes:
        status, contents = request(self._url(place, key))
        assert status == 200
        return contents

    def keys(self, place: str, folder: str) -> set[str]:
        url = self._url(place, f"{folder}/?limit=100000")
        status, body = request(url, headers={"Accept": "application/json"})
        entries = json.loads(body)["Entries"] if status == 200 else None
        return {entry["FullPath"].rpartition("/")[2] for entry in entries or []}

    def freeze(self, frozen: bool) -> None:
        self._process.send_signal(signal.SIGSTOP if frozen else signal.SIGCONT)

    def _url(self, place: str, path: str) -> str:
        return f"{self._filer}/{place.rpartition('/')[2]}/{path}"

    def _is_up(self) -> bool:
        try:
            stored = request(f"{self._filer}/ready", b"ready", method="PUT")[0] == 201
            return stored and request(f"http://127.0.0.1:{self._ports['s3']}/nexq/ready")[0] == 403
        except (urllib.error.URLError, ConnectionError):
            return False
