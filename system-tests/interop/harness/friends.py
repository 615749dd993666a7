"""Consoles on the friends server."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

from nintendo.nex import common, friends, nintendonotification

from harness.client import Inbox, login, make, present, ticket
from harness.server import Server

NEVER = common.DateTime(0)


class Events(Inbox, nintendonotification.NintendoNotificationServer):
    """Collects each push as its method, type, sender and data."""

    def __init__(self) -> None:
        Inbox.__init__(self)
        nintendonotification.NintendoNotificationServer.__init__(self)

    async def process_nintendo_notification_event(self, client: Any, event: Any) -> None:
        self.received.append((1, event.type, event.pid, event.data))

    async def process_nintendo_notification_event_alt(self, client: Any, event: Any) -> None:
        self.received.append((2, event.type, event.pid, event.data))


def nna_info(name: str) -> Any:
    mii = make(friends.MiiV2, name=name, data=bytes(96))
    return make(friends.NNAInfo, principal_info=make(friends.PrincipalBasicInfo, pid=0, nnid=name, mii=mii))


def game_key(title: int) -> Any:
    return make(friends.GameKey, title_id=title)


def wii_u_presence(title: int) -> Any:
    return make(friends.NintendoPresenceV2, flags=1, game_key=game_key(title), application_data=bytes(20))


class Console:
    """One player's clients for the Wii U's protocol and the 3DS's."""

    def __init__(self, pid: int, client: Any, events: Events) -> None:
        self.pid, self.client, self.events = pid, client, events
        self.wii_u, self.three_ds = friends.FriendsClientV2(client), friends.FriendsClientV1(client)

    async def refresh(self) -> Any:
        return await self.wii_u.update_and_get_all_information(nna_info(f"Name{self.pid}"), wii_u_presence(1), NEVER)

    async def ask(self, other: "Console") -> int:
        reply = await self.wii_u.add_friend_request(other.pid, 0, "Hello", 0, "", game_key(7), NEVER)
        key: int = reply.request.message.friend_request_id
        return key

    async def hears(self, method: int, kind: int, sender: "Console") -> Any:
        """Waits for the next push, which must be this one, and returns its data."""
        *heard, data = await self.events.next()
        assert heard == [method, kind, sender.pid]
        return data

    async def befriend(self, other: "Console") -> None:
        key = await self.ask(other)
        await other.hears(2, 27, self)
        await other.wii_u.accept_friend_request(key)
        await self.hears(1, 30, other)
        await other.hears(1, 30, self)


@contextlib.asynccontextmanager
async def console(server: Server, pid: int, *, direct: bool = False) -> AsyncIterator[Console]:
    """At its end, no push may be left unread. With `direct`, it goes to this node whichever the login names."""
    events = Events()
    async with (
        present(server, await ticket(server, pid), [events])
        if direct
        else login(server, pid, servers=[events]) as client
    ):
        yield Console(pid, client, events)
        await friends.FriendsClientV2(client).check_setting_status()
        assert not events.received
