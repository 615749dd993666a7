"""Runs a user's script for a NexQ worker: `launch.py inspect SCRIPT` to find its methods, or `launch.py run SCRIPT`."""

import base64
import contextlib
import ctypes
import faulthandler
import importlib.machinery
import importlib.util
import json
import linecache
import os
import signal
import socket
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

PR_SET_PDEATHSIG = 1


def take_pipes() -> tuple[int, int]:
    """Returns the pipes to the worker. The script's output then goes to the log, and its input never ends."""
    pipes = os.dup(0), os.dup(1)
    os.dup2(os.pipe()[0], 0)
    os.dup2(2, 1)
    return pipes


def bind_to_worker() -> None:
    """The process and its children end with its worker, however that ends. A terminal's signals do not reach them."""
    parent = os.getppid()
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    os.setsid()
    # The pipe closes when this process ends, and the shell then kills the whole group.
    watched, held = os.pipe()
    actions: list[tuple[Any, ...]] = [
        (os.POSIX_SPAWN_DUP2, watched, 0),
        (os.POSIX_SPAWN_CLOSE, 1),
        (os.POSIX_SPAWN_CLOSE, 2),
    ]
    os.posix_spawn("/bin/sh", ["sh", "-c", "read _; kill -KILL 0"], {}, file_actions=actions)
    os.register_at_fork(after_in_child=lambda: os.dup2(watched, held, inheritable=False))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.register(signal.SIGTERM, chain=True)


def use_sources(read: Callable[[str], bytes | None]) -> None:
    """Has imports ask `read` for a module's source first. It returns None for one that is not the script's own."""
    usual = importlib.machinery.SourceFileLoader.get_code

    def get_code(loader: importlib.machinery.SourceFileLoader, name: str) -> types.CodeType | None:
        source = read(loader.path)
        if source is None:
            return usual(loader, name)
        linecache.cache[loader.path] = 0, None, importlib.util.decode_source(source).splitlines(True), loader.path
        return compile(source, loader.path, "exec", dont_inherit=True)

    vars(importlib.machinery)["SourceFileLoader"].get_code = get_code


def execute(script: Path) -> None:
    """Runs it as `python SCRIPT` would in its directory."""
    code = importlib.machinery.SourceFileLoader("__main__", str(script)).get_code("__main__")
    assert code is not None
    os.chdir(script.parent)
    sys.path[0], sys.argv[:] = str(script.parent), [str(script)]
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    main.__file__ = str(script)
    exec(code, vars(main))


def explain(error: BaseException, script: Path, own_files: set[str]) -> str:
    while nested := getattr(error, "exceptions", None):
        error = nested[0]
    if isinstance(error, SyntaxError):
        return f"{error.filename} line {error.lineno}: SyntaxError: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own_files]
    place = f"{frames[-1].filename} line {frames[-1].lineno}" if frames else str(script)
    return f"{place}: {type(error).__name__}: {' '.join(str(error).split())}".rstrip(".: ")


def inspect(script: Path, output: int) -> NoReturn:
    sources: dict[str, str] = {}

    def report(**fields: Any) -> NoReturn:
        with open(output, "w") as pipe:
            print(json.dumps(fields), file=pipe)
        os._exit(0)

    def report_methods() -> None:
        try:
            report(image={"methods": nexq_bridge.served_methods(), "sources": sources})
        except Exception as error:
            report(error=explain(error, script, set(sources)))

    def keep(path: str) -> bytes | None:
        if not Path(path).is_relative_to(script.parent) or {"site-packages", Path(os.__file__).parent.name} & set(
            Path(path).relative_to(script.parent).parts
        ):
            return None
        source = Path(path).read_bytes()
        sources[path] = base64.b64encode(source).decode()
        return source

    def bind_elsewhere(listener: socket.socket, _: object) -> None:
        """The serving copy of the script may hold the address that this one asks for."""
        addresses: dict[int, Any] = {socket.AF_INET: ("127.0.0.1", 0), socket.AF_INET6: ("::1", 0)}
        super(socket.socket, listener).bind(addresses.get(listener.family, ""))

    def spare_sockets(path: Any, unlink: Callable[..., None] = os.unlink, **options: Any) -> None:
        """A server unlinks its Unix socket before it binds, and that one is the serving copy's."""
        if not Path(os.fsdecode(path)).is_socket():
            unlink(path, **options)

    vars(socket)["socket"].bind = bind_elsewhere
    vars(os).update(remove=spare_sockets, unlink=spare_sockets)
    os.environ["NEXQ_TRIAL_RUN"] = "1"
    missing = ""
    try:
        import nexq_bridge

        nexq_bridge.inspect(report_methods)
    except ImportError:
        # The script's own import of it then names the line.
        missing = f"; install NintendoClients for {sys.executable}"
    use_sources(keep)
    try:
        execute(script)
    except BaseException as error:
        report(error=explain(error, script, set(sources)) + missing)
    report(error=f"{script} ended without serving; it must call rmc.serve, and then wait")


def run(script: Path, pipes: tuple[int, int]) -> None:
    import nexq_bridge

    sources = nexq_bridge.run(*pipes)
    use_sources(lambda path: base64.b64decode(sources[path]) if path in sources else None)
    with contextlib.suppress(KeyboardInterrupt):
        execute(script)


if __name__ == "__main__":
    bind_to_worker()
    if sys.argv[1] == "inspect":
        inspect(Path(sys.argv[2]), take_pipes()[1])
    run(Path(sys.argv[2]), take_pipes())
