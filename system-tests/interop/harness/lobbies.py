"""Matchmaking as a game does it, and many players at once."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import Any

import anyio
import anyio.abc
from nintendo.nex import common, matchmaking

from harness.client import Player, make, player
from harness.server import Server

MIGRATE_OWNER, HOST_MAY_OWN, VERBOSE = 0x10, 0x200, 0x400
JOINED, DISCONNECTED, LEFT, OWNER_CHANGED = 3001, 3007, 3008, 4000
UNREGISTERED, HOST_CHANGED, ADDED = 109000, 110000, 122000
PASSWORD_SET, PASSWORD_CLEARED = 120000, 121000

# The config for a crowd: with the Wii U's key derivation, each login costs Python 65,000 rounds of MD5.
QUICK_LOGINS = {"game.key-derivation": "salted"}


def session(game_mode: int, **fields: Any) -> matchmaking.MatchmakeSession:
    """Describes a lobby of four that outlives its owner."""
    return make(
        matchmaking.MatchmakeSession, **{"game_mode": game_mode, "max_participants": 4, "flags": MIGRATE_OWNER} | fields
    )


def criteria(game_mode: int, **fields: Any) -> matchmaking.MatchmakeSessionSearchCriteria:
    return make(matchmaking.MatchmakeSessionSearchCriteria, game_mode=str(game_mode), **fields)


def community(password: str = "") -> matchmaking.PersistentGathering:
    result = make(matchmaking.PersistentGathering, type=0, password=password, attribs=[0] * 6, application_buffer=b"")
    result.participation_start = result.participation_end = common.DateTime.never()
    result.matchmake_session_count = result.num_participants = 0
    return result


class Lobbies:
    """One player's clients for the three matchmaking protocols, and the calls that most tests need."""

    def __init__(self, who: Player) -> None:
        self.basic = matchmaking.MatchMakingClient(who.client)
        self.ext = matchmaking.MatchMakingClientExt(who.client)
        self.extension = matchmaking.MatchmakeExtensionClient(who.client)

    async def auto_match(self, game_mode: int, message: str = "", **fields: Any) -> matchmaking.MatchmakeSession:
        """Joins a lobby of that mode, or creates the `session` with these fields."""
        wanted = session(game_mode, **fields)
        return await self.extension.auto_matchmake_with_search_criteria_postpone([criteria(game_mode)], wanted, message)

    async def browse(self, game_mode: int) -> list[matchmaking.MatchmakeSession]:
        """Lists the lobbies of a mode, full and closed ones too."""
        every = criteria(game_mode, vacant_only=False, exclude_locked=False)
        return await self.extension.browse_matchmake_session(every, common.ResultRange(0, 256))

    async def find(self, gid: int) -> Any:
        return (await self.basic.find_by_single_id(gid)).gathering

    async def participants(self, gid: int) -> list[int]:
        return await self.basic.get_participants(gid)

    async def leave(self, gid: int, message: str = "") -> None:
        assert await self.ext.end_participation(gid, message)


async def heard(who: Player, count: int) -> list[tuple[int, int, int, int]]:
    """Waits for a player's next notifications, and returns the type, source, param1 and param2 of each."""
    events = [await who.notifications.next() for _ in range(count)]
    return [(event.type, event.pid, event.param1, event.param2) for event in events]


async def at_once[T, R](items: Iterable[T], action: Callable[[T], Awaitable[R]]) -> list[R]:
    """Starts an action for all items together, and returns the results in their order."""
    results: dict[int, R] = {}

    async def run(index: int, item: T) -> None:
        results[index] = await action(item)

    async with anyio.create_task_group() as tasks:
        for index, item in enumerate(items):
            tasks.start_soon(run, index, item)
    return [results[index] for index in sorted(results)]


class Crowd:
    """Players who come and go in any order."""

    def __init__(self, tasks: anyio.abc.TaskGroup) -> None:
        self.over = anyio.Event()
        self._tasks = tasks
        self._scopes: dict[int, anyio.CancelScope] = {}
        self._logins = anyio.Semaphore(8)

    async def add(self, server: Server, count: int = 1, pids: Iterable[int] = ()) -> list[Player]:
        """Logs in and registers the players with these pids, or else `count` new ones."""

        async def enter(pid: int) -> Any:
            async with self._logins:
                return await self._tasks.start(self._stay, server, pid)

        return await at_once(list(pids) or [server.new_pid() for _ in range(count)], enter)

    def vanish(self, *players: Player) -> None:
        """Closes the players' sockets without a goodbye, as the crash of a game does."""
        for who in players:
            self._scopes.pop(id(who)).cancel()

    async def _stay(self, server: Server, pid: int, *, task_status: anyio.abc.TaskStatus[Player]) -> None:
        with anyio.CancelScope() as scope:
            async with player(server, pid) as who:
                self._scopes[id(who)] = scope
                task_status.started(who)
                await self.over.wait()


@contextlib.asynccontextmanager
async def crowd() -> AsyncIterator[Crowd]:
    """At its end, those who have not vanished say goodbye."""
    async with anyio.create_task_group() as tasks:
        people = Crowd(tasks)
        yield people
        people.over.set()
