"""The `message-delivery` plugin."""

import time

import pytest
from nintendo.nex import common, matchmaking, messaging, streams

from harness import player
from harness.client import Messages

PLAYER, GATHERING = 1, 2


class OldUserMessage(common.Data):
    """The wiki's layout before NEX 4. NintendoClients has only the later one."""

    FIELDS = (("id", "u32"), ("to", "u32"), ("kind", "u32"), ("parent_id", "u32"), ("sender", "pid"))
    FIELDS += (("reception_time", "datetime"), ("life_time", "u32"), ("flags", "u32"))
    FIELDS += (("subject", "string"), ("sender_name", "string"))

    def save(self, stream, version):
        for name, kind in self.FIELDS:
            getattr(stream, kind)(getattr(self, name))

    def load(self, stream, version):
        for name, kind in self.FIELDS:
            setattr(self, name, getattr(stream, kind)())


@pytest.fixture
def compose(stock):
    """Makes text messages in the layout of the server's version."""

    class TextMessage(OldUserMessage):
        def save(self, stream, version):
            stream.string(self.body)

        def load(self, stream, version):
            self.body = stream.string()

    layout = messaging.TextMessage if stock.preset == "switch" else TextMessage

    def make(kind, to, body):
        message = layout()
        recipient = messaging.MessageRecipient()
        vars(recipient).update(type=kind, pid=to if kind == PLAYER else 0, gid=to if kind == GATHERING else 0)
        vars(message).update(id=7, parent_id=0, life_time=0, flags=1, subject="Hi", body=body)
        vars(message).update(sender=1, sender_name="somebody else", reception_time=common.DateTime.never())
        vars(message).update(recipient=recipient, kind=kind, to=to)
        return message

    common.DataHolder.register(layout, "TextMessage")
    yield make
    common.DataHolder.register(messaging.TextMessage, "TextMessage")


async def test_a_message_arrives_with_its_true_sender_and_time(stock, compose):
    inbox = Messages()
    async with player(stock) as me, player(stock, servers=[inbox]) as other:
        await messaging.MessageDeliveryClient(me.client).deliver_message(compose(PLAYER, other.pid, "ブキ"))
        message = await inbox.next()
    assert (message.id, message.subject, message.body) == (7, "Hi", "ブキ")
    assert (message.sender, message.sender_name) == (me.pid, str(me.pid))
    assert abs(message.reception_time.timestamp() - time.time()) < 60


async def test_a_message_to_several_players_reaches_each_once(stock, compose):
    inboxes = Messages(), Messages()
    async with player(stock, servers=inboxes[:1]) as me, player(stock, servers=inboxes[1:]) as other:
        for body in ("first", "second"):
            request = streams.StreamOut(me.client.settings)
            request.list([me.pid, other.pid, other.pid, stock.new_pid()], request.pid)
            request.anydata(compose(PLAYER, 0, body))
            await me.client.request(27, 2, request.get(), True)
        for inbox in inboxes:
            assert [(await inbox.next()).body, (await inbox.next()).body] == ["first", "second"]


async def test_only_a_participant_can_write_to_a_lobby(stock, compose):
    inbox = Messages()
    session = matchmaking.MatchmakeSession()
    session.game_mode, session.max_participants = 2700, 4
    async with player(stock, servers=[inbox]) as owner, player(stock) as other:
        lobby = await matchmaking.MatchmakeExtensionClient(owner.client).create_matchmake_session(session, "", 1)
        delivery = messaging.MessageDeliveryClient(other.client)
        await delivery.deliver_message(compose(GATHERING, lobby.gid, "from outside"))
        await matchmaking.MatchmakeExtensionClient(other.client).join_matchmake_session(lobby.gid, "")
        await delivery.deliver_message(compose(GATHERING, lobby.gid, "from inside"))
        assert (await inbox.next()).body == "from inside"
