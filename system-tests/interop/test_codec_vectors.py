"""The bytes that the codec's unit tests expect are those that NintendoClients writes for the same values.

Run this file with Python to write the vectors anew.
"""

from collections.abc import Callable, Iterator
from typing import Any

from nintendo.nex import authentication, common, datastore, kerberos, matchmaking, messaging, notification, rmc, streams
from nintendo.nex import settings as nex_settings

from harness import ROOT

VECTORS = ROOT / "shared-model/src/test/resources/org/nexq/model/nintendoclients.properties"
TIME = common.DateTime.make(2024, 2, 29, 13, 14, 15)
EVERY_VERSION = ("2.4", "3.0", "3.5", "3.6", "3.7", "3.8", "4.0", "4.6")


def filled(structure: Any, **fields: Any) -> Any:
    for name, value in fields.items():
        assert hasattr(structure, name), name
        setattr(structure, name, value)
    return structure


def settings_for(version: str) -> nex_settings.Settings:
    major, minor = map(int, version.split("."))
    settings = nex_settings.load("switch" if major == 4 else "default")
    settings["nex.version"] = major * 10000 + minor * 100
    settings["nex.struct_header"] = (major, minor) >= (3, 5)
    return settings


SESSION = filled(
    matchmaking.MatchmakeSession(),
    **dict(id=7, owner=1001, host=1002, min_participants=2, max_participants=8, participation_policy=98),
    **dict(policy_argument=3, flags=0x210, state=4, description="Turf", game_mode=12, attribs=[1, 2, 0xFFFFFFFF]),
    **dict(open_participation=True, matchmake_system=1, application_data=b"\xaa\xbb", num_participants=5),
    **dict(progress_score=77, session_key=b"key", option=9, started_time=TIME, user_password="pw", refer_gid=6),
    **dict(user_password_enabled=True, system_password_enabled=False, codeword="word"),
    param=filled(matchmaking.MatchmakeParam(), param={"@SR": True}),
)
EVENT = filled(
    notification.NotificationEvent(), pid=1001, type=3001, param1=7, param2=1002, text="hi", param3=2, map={"n": -1}
)
SEARCH = filled(
    datastore.DataStoreSearchParam(),
    **dict(search_target=1, owner_ids=[1001], owner_type=2, destination_ids=[1002], data_type=65535),
    **dict(created_after=TIME, created_before=common.DateTime.future(), refer_data_id=3, tags=["a"]),
    **dict(updated_after=common.DateTime.never(), updated_before=TIME, result_order_column=4, result_order=1),
    **dict(result_range=common.ResultRange(5, 6), result_option=7, minimal_rating_frequency=8),
    **dict(use_cache=True, total_count_enabled=False, data_types=[9, 10]),
)
TEXT_MESSAGE = filled(
    messaging.TextMessage(),
    **dict(id=1, parent_id=2, sender=1001, reception_time=TIME, life_time=3, flags=4, subject="s", sender_name="n"),
    recipient=filled(messaging.MessageRecipient(), type=1, pid=1002, gid=0),
    body="hello",
)
LOGIN = filled(
    authentication.ValidateAndRequestTicketParam(),
    **dict(platform=3, username="1001", skip_version_check=False, nex_version=40600, client_version=5),
    data=filled(authentication.AuthenticationInfo(), token="hunter2", ngs_version=4, token_type=2, server_version=0),
)
COMPLETE_UPDATE = filled(datastore.DataStoreCompleteUpdateParam(), data_id=900, version=2, success=True)


def common_types(out: streams.StreamOut) -> None:
    out.string("añ✓😀")
    out.string("")
    out.buffer(b"\x01\x02")
    out.qbuffer(b"\x03")
    out.list([1001, 0xFFFFFFFF], out.pid)
    out.result(common.Result.error("Core::Timeout"))
    out.datetime(TIME)
    out.stationurl(common.StationURL("prudps", address="192.0.2.1", port=60001, PID=2))
    out.list([None, -5, 1.5, True, "x", TIME, 2**64 - 1], out.variant)
    out.s8(-1)
    out.s16(-2)
    out.s32(-3)
    out.s64(-4)
    out.float(0.25)
    out.anydata(common.NullData())


def tickets(version: str, ticket_version: int) -> Callable[[streams.StreamOut], None]:
    settings = settings_for(version)
    settings["kerberos.ticket_version"] = ticket_version
    derivation = kerberos.KeyDerivationNew() if settings["kerberos.key_derivation"] else kerberos.KeyDerivationOld()
    session_key = bytes(range(32))
    inner = filled(kerberos.ServerTicket(), timestamp=TIME, source=1001, session_key=session_key)
    outer = filled(kerberos.ClientTicket(), session_key=session_key, target=2)
    outer.internal = inner.encrypt(bytes(range(16)), settings)
    return lambda out: out.write(outer.encrypt(derivation.derive_key("pässword".encode(), 1001), settings))


def vectors() -> Iterator[str]:
    def line(name: str, version: str, write: Callable[[streams.StreamOut], None]) -> str:
        out = streams.StreamOut(settings_for(version))
        write(out)
        return f"{name}@{version}={out.get().hex()}"

    yield "# What NintendoClients writes for the values in system-tests/interop/test_codec_vectors.py."
    for version in EVERY_VERSION:
        yield line("common", version, common_types)
        yield line("MatchmakeSession", version, lambda out: out.add(SESSION))
        yield line("MatchmakeSession-held", version, lambda out: out.anydata(SESSION))
        yield line("NotificationEvent", version, lambda out: out.add(EVENT))
    # NintendoClients knows only the latest layout of these.
    yield line("DataStoreSearchParam", "4.0", lambda out: out.add(SEARCH))
    yield line("TextMessage-held", "4.0", lambda out: out.anydata(TEXT_MESSAGE))
    yield line("ValidateAndRequestTicketParam", "4.6", lambda out: out.add(LOGIN))
    yield line("DataStoreCompleteUpdateParam", "3.0", lambda out: out.add(COMPLETE_UPDATE))
    # A version 1 ticket has a random part, so it cannot be a vector. Every login test covers it.
    yield line("ticket", "3.5", tickets("3.5", 0))
    yield line("ticket", "4.6", tickets("4.6", 0))
    settings = settings_for("3.5")
    for name, message in {
        "request": rmc.RMCMessage.request(settings, 109, 40, 7, b"\xaa"),
        "extended-request": rmc.RMCMessage.request(settings, 200, 1, 0xFFFFFFFF, b"\xaa"),
        "success": rmc.RMCMessage.response(settings, 109, 40, 7, b"\xaa"),
        "error": rmc.RMCMessage.error(settings, 200, 1, 7, 0x80010002),
    }.items():
        yield f"rmc-{name}@3.5={message.encode().hex()}"


def test_the_codec_vectors_are_what_nintendoclients_writes():
    assert VECTORS.read_text().splitlines() == list(vectors())


if __name__ == "__main__":
    VECTORS.write_text("".join(f"{line}\n" for line in vectors()))
