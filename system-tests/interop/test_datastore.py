"""Every method of the `datastore` plugin, at NEX 3.5 and 4.6, with real HTTP."""

import contextlib
import json
import re
import types

import pytest
from nintendo.nex import common, datastore, friends

from harness import Server, eventually, free_port, hpp, login, make, refused
from harness.files import (
    EVERYTHING,
    FRIENDS,
    LISTED,
    LISTED_FRIENDS,
    PRIVATE,
    PUBLIC,
    Objects,
    change_param,
    fetch,
    in_slot,
    permission,
    post_param,
    rating_slot,
    request,
    send,
)
from harness.friends import Events

DENIED, NOT_FOUND = "DataStore::PermissionDenied", "DataStore::NotFound"
INVALID, NOT_ALLOWED = "DataStore::InvalidArgument", "DataStore::OperationNotAllowed"
MISSING = 999


@pytest.fixture(scope="module")
def games(tmp_path_factory, watched, new_stores):
    plugins = ("auth", "secure", "datastore", "friends")
    server = Server(tmp_path_factory.mktemp("datastore"), plugins=plugins, config=new_stores())
    added = {preset: server.add_game(preset, preset) for preset in ("wiiu", "switch")}
    for game in added.values():
        game.hpp_port = game.config["listen"]["hpp-port"] = free_port()
    with watched(server):
        yield added


@pytest.fixture(params=["wiiu", "switch"], ids=["nex3.5", "nex4.6"])
def game(request, games):
    return games[request.param]


@contextlib.asynccontextmanager
async def players(game, count):
    async with contextlib.AsyncExitStack() as stack:
        everybody = []
        for pid in (game.new_pid() for _ in range(count)):
            client = await stack.enter_async_context(login(game, pid, servers=[Events()]))
            everybody.append(Objects(client))
            everybody[-1].pid, everybody[-1].client = pid, client
        yield everybody


async def befriend(one, other):
    for asking, asked in ((one, other), (other, one)):
        await friends.FriendsClientV1(asking.client).add_friend_by_principal_id(0, asked.pid)


def names(results):
    return ["" if result.is_success() else result.name() for result in results]


async def outcome(call):
    try:
        await call
    except common.RMCError as error:
        return error.name()
    return ""


def target(data_id, slot=0):
    return make(datastore.DataStoreRatingTarget, data_id=data_id, slot=slot)


def rating(value):
    return make(datastore.DataStoreRateObjectParam, rating_value=value, access_password=0)


async def test_an_object_is_posted_read_updated_and_deleted(game):
    async with players(game, 2) as (ann, bob):
        fields = {"name": "Ghost ★'", "data_type": 7, "meta_binary": b"\0\xff", "tags": ["b", "a"], "refer_data_id": 5}
        form = await ann.prepare(5, **fields)
        key = form.data_id
        assert key >= 1_000_000
        assert await outcome(ann.meta(key)) == NOT_FOUND
        assert await outcome(ann.complete(key)) == INVALID
        assert await send(form, b"too long") == 400
        assert await send(form, b"few") == 400
        assert await send(form, b"first") == 204
        assert await outcome(bob.complete(key)) == DENIED
        await ann.complete(key)
        assert await outcome(ann.complete(key)) == NOT_ALLOWED

        # The form is still signed for, and S3 even takes it.
        await send(form, b"cheat")
        assert await bob.get(key) == b"first"
        await bob.nex.touch_object(make(datastore.DataStoreTouchObjectParam, data_id=key, lock_id=0, access_password=0))
        meta = await bob.meta(key)
        assert {name: getattr(meta, name) for name in fields} == fields
        assert (meta.owner_id, meta.size, meta.referred_count, meta.status) == (ann.pid, 5, 2, 0)
        assert meta.expire_time.timestamp() - meta.create_time.timestamp() == 90 * 86400

        failed = await ann.prepare_update(key, 3)
        assert await send(failed, b"bad") == 204
        await ann.complete_update(key, failed.version, success=False)
        assert await bob.get(key) == b"first"
        await ann.update(key, b"the second")
        found = await bob.nex.get_object_infos([key, MISSING])
        assert (await fetch(found.infos[0]), names(found.results)) == (b"the second", ["", NOT_FOUND])
        assert request(found.infos[0].url[:-4] + "0000")[0] == 403
        (specific,) = await bob.nex.get_specific_meta(make(datastore.DataStoreGetSpecificMetaParam, data_ids=[key, 1]))
        assert (specific.size, specific.version) == (10, 2)
        both = await bob.nex.prepare_get_object_or_meta_binary(make(datastore.DataStorePrepareGetParam, data_id=key))
        assert (await fetch(both.get_info), both.additional_meta.meta_binary) == (b"the second", b"\0\xff")

        await ann.delete(key)
        assert await outcome(bob.get(key)) == NOT_FOUND
        unreported = await ann.prepare(2, flag=0)
        await send(unreported, b"ok")
        assert await bob.get(unreported.data_id) == b"ok"
        await ann.complete(unreported.data_id)


async def test_each_permission_is_tried_by_each_kind_of_player(game):
    async with players(game, 5) as everybody:
        owner, friend, listed, both, stranger = everybody
        await befriend(owner, friend)
        await befriend(owner, both)
        allowed = {
            PUBLIC: everybody,
            FRIENDS: [owner, friend, both],
            LISTED: [owner, listed, both],
            PRIVATE: [owner],
            LISTED_FRIENDS: [owner, both],
        }
        keys = {}
        for access, those in allowed.items():
            given = permission(access, listed.pid, both.pid)
            key = keys[access] = await owner.post(b"x", permission=given, delete_permission=given)
            for who in everybody:
                calls = [
                    who.meta(key),
                    who.get(key),
                    who.nex.change_meta(change_param(key, 0x40)),
                    who.prepare_update(key, 1),
                ]
                assert [await outcome(call) for call in calls] == ["" if who in those else DENIED] * 4
                if who not in those:
                    assert await outcome(who.delete(key)) == DENIED

        async def found(who, search_target):
            ids = await who.search(search_target=search_target, owner_ids=[owner.pid])
            return [access for access, key in keys.items() if key in ids]

        assert [await found(who, 8) for who in everybody[1:]] == [
            [FRIENDS],
            [LISTED],
            [FRIENDS, LISTED, LISTED_FRIENDS],
            [],
        ]
        assert [await found(both, number) for number in (1, 6, 7, 11)] == [
            [PUBLIC],
            [FRIENDS],
            [LISTED, LISTED_FRIENDS],
            [],
        ]
        mine = [await found(owner, number) for number in (2, 3, 4, 5, 9, 10, 12, 13, 14)]
        assert mine == [[1], [2], [4], [1, 2, 4], [3], list(range(5)), [], [], list(range(5))]

        private = keys[PRIVATE]
        passwords = await owner.nex.get_password_info(private)
        assert names((await friend.nex.get_password_infos([keys[PUBLIC]])).results) == [DENIED]
        assert await stranger.get(private, passwords.access_password) == b"x"
        assert await outcome(stranger.delete(private, passwords.access_password)) == "DataStore::InvalidPassword"
        await stranger.update(private, b"y", passwords.update_password)
        await stranger.delete(private, passwords.update_password)
        await friend.delete(keys[FRIENDS])


async def test_batches_give_a_result_for_each_item_or_fail_whole(game):
    async with players(game, 1) as (ann,):
        forms = [await ann.prepare(1) for _ in range(2)]
        one, other = keys = [form.data_id for form in forms]
        await send(forms[0], b"1")
        assert await outcome(ann.nex.complete_post_objects(keys)) == INVALID
        await send(forms[1], b"2")
        await ann.nex.complete_post_objects(keys)

        renames = [change_param(0, 0x9, name="new", period=1), change_param(0, 0x9, name="new", period=0)]
        assert await outcome(ann.nex.change_metas(keys, renames, True)) == INVALID
        assert (await ann.meta(one)).name == ""
        assert names(await ann.nex.change_metas(keys, renames, False)) == ["", INVALID]
        metas = await ann.nex.get_metas([one, MISSING, other], datastore.DataStoreGetMetaParam())
        assert [(each.data_id, each.name) for each in metas.info] == [(one, "new"), (0, ""), (other, "")]
        assert names(metas.results) == ["", NOT_FOUND, ""]

        stale = change_param(one, 0x10, meta_binary=b"m", compare={"comparison_flag": 1, "name": "old"})
        assert await outcome(ann.nex.change_meta(stale)) == "DataStore::ValueNotEqual"
        stale.compare_param.name = "new"
        await ann.nex.change_meta(stale)
        asked = [make(datastore.DataStoreGetMetaParam, data_id=one, result_option=each) for each in (0, EVERYTHING)]
        assert [each.meta_binary for each in (await ann.nex.get_metas_multiple_param(asked)).infos] == [b"", b"m"]

        deletions = [make(datastore.DataStoreDeleteParam, data_id=key, update_password=0) for key in (one, MISSING)]
        assert await outcome(ann.nex.delete_objects(deletions, True)) == NOT_FOUND
        assert names(await ann.nex.delete_objects(deletions, False)) == ["", NOT_FOUND]


async def test_a_slot_names_a_save_and_a_new_one_replaces_it_once_complete(game):
    async with players(game, 2) as (ann, bob):
        slot = make(datastore.DataStorePersistenceTarget, owner_id=ann.pid, persistence_id=3)
        assert await outcome(ann.meta(0, persistence_target=slot)) == NOT_FOUND
        first = await ann.post(b"first", **in_slot(3))
        form = await ann.prepare(6, **in_slot(3))
        assert (await bob.meta(0, persistence_target=slot)).expire_time.year() == 9999
        assert (await bob.nex.get_persistence_info(ann.pid, 3)).data_id == first
        await send(form, b"second")
        await ann.complete(form.data_id)
        assert await outcome(ann.meta(first)) == NOT_FOUND
        await ann.nex.change_meta(change_param(0, 0x1, name="by slot", persistence_target=slot))

        note = await ann.nex.post_meta_binary(post_param(meta_binary=b"note"))
        assert await outcome(bob.nex.perpetuate_object(3, note, True)) == DENIED
        await ann.nex.perpetuate_object(3, note, False)
        displaced = await ann.meta(form.data_id)
        assert (displaced.name, displaced.expire_time.year() < 9999) == ("by slot", True)
        found = await bob.nex.get_persistence_infos(ann.pid, [3, 4])
        assert ([each.data_id for each in found.infos], names(found.results)) == ([note, 0], ["", NOT_FOUND])
        await ann.nex.unperpetuate_object(3, True)
        assert await outcome(ann.meta(note)) == NOT_FOUND


async def test_ratings_follow_their_slots_rules_and_order_a_search(game):
    async with players(game, 2) as (ann, bob):
        slots = [
            rating_slot(0, flag=0x14, internal_flag=0x6, range_min=1, range_max=5, initial_value=10),
            rating_slot(1, lock_type=3),
        ]
        tag = str(ann.pid)
        low, high = [await ann.nex.post_meta_binary(post_param(rating_init_param=slots, tags=[tag])) for _ in range(2)]
        assert await outcome(ann.nex.rate_object(target(low), rating(5), False)) == NOT_ALLOWED
        assert await outcome(bob.nex.rate_object(target(low), rating(6), False)) == INVALID
        await bob.nex.rate_object(target(low), rating(5), False)
        assert vars(await bob.nex.rate_object(target(low), rating(2), True)) == {
            "total_value": 12,
            "count": 1,
            "initial_value": 10,
        }
        rated = await bob.nex.rate_objects(
            [target(high), target(high, 1), target(high, 1)], [rating(4)] * 3, False, True
        )
        assert ([each.total_value for each in rated.infos], names(rated.results)) == ([14, 4, 0], ["", "", NOT_ALLOWED])
        log = (await bob.nex.get_rating_with_log(target(high, 1), 0)).log
        assert (log.is_rated, log.pid, log.rating_value, log.lock_expiration_time.year()) == (True, bob.pid, 4, 9999)
        assert await bob.search(tags=[tag], result_order_column=64, result_order=1) == [high, low]
        light = make(datastore.DataStoreSearchParam, tags=[tag], result_order_column=97, minimal_rating_frequency=1)
        assert (await bob.nex.search_object_light(light)).total_count == 1

        assert await outcome(bob.nex.reset_rating(target(low), 0)) == DENIED
        await ann.nex.reset_rating(target(low), 0)
        assert (await bob.nex.get_rating(target(low), 0)).total_value == 10
        assert names(await ann.nex.reset_ratings([high], False)) == [""]
        assert [each.info.count for each in (await bob.nex.get_ratings([high], 0)).ratings[0]] == [0, 0]


async def test_a_player_chooses_an_id_that_is_free(game):
    async with players(game, 2) as (ann, bob):
        key, param = 2**40 + 10 * ann.pid, post_param(rating_init_param=[rating_slot(0)])
        await ann.nex.post_meta_binary_with_data_id(key, param)
        deleted = await ann.nex.post_meta_binary(param)
        await ann.delete(deleted)
        results = await bob.nex.post_meta_binaries_with_data_id([key, key + 1, 900_000, deleted], [param] * 4, False)
        assert names(results) == [NOT_ALLOWED, "", INVALID, INVALID]
        assert (await bob.nex.rate_object_with_posting(target(key + 2), rating(3), param, True)).total_value == 3
        targets = [target(key + 2), target(key + 3, 9)]
        rated = await ann.nex.rate_objects_with_posting(targets, [rating(1)] * 2, [param] * 2, False, True)
        assert (rated.ratings[0].total_value, names(rated.results)) == (4, ["", NOT_FOUND])
        assert await outcome(ann.meta(key + 3)) == NOT_FOUND


async def test_v1_and_notifications_over_hpp(game):
    ann, bob = game.new_pid(), game.new_pid()
    clients = [hpp(game, pid) for pid in (ann, bob)]
    for client in clients:
        client.settings["nex.struct_header"] = True
    sender, receiver = map(datastore.DataStoreClient, clients)
    parts = await receiver.get_notification_url(make(datastore.DataStoreGetNotificationUrlParam, previous_url=""))
    url = parts.url + parts.key + parts.query
    assert re.fullmatch(rf"0,{bob},\d+", request(url)[1].decode())

    param = post_param(6, datastore.DataStorePreparePostParamV1, flag=0x48, permission=permission(LISTED, bob))
    form = await sender.prepare_post_object_v1(param)
    key = form.data_id
    assert await send(form, b"letter") == 204
    await sender.complete_post_object_v1(make(datastore.DataStoreCompletePostParamV1, data_id=key, success=True))
    since = make(datastore.DataStoreGetNewArrivedNotificationsParam, last_notification_id=0, limit=10)
    (arrived,) = (await receiver.get_new_arrived_notifications_v1(since)).result
    assert arrived.data_id == (await receiver.get_new_arrived_notifications(since)).result[0].data_id == key
    assert (
        await fetch(await receiver.prepare_get_object_v1(make(datastore.DataStorePrepareGetParamV1, data_id=key)))
        == b"letter"
    )
    (meta,) = await receiver.get_specific_meta_v1(make(datastore.DataStoreGetSpecificMetaParamV1, data_ids=[key]))
    assert (meta.owner_id, meta.size, meta.version) == (ann, 6, 1)

    rename = change_param(key, 0x1, datastore.DataStoreChangeMetaParamV1, name="read")
    await sender.change_meta_v1(rename)
    assert names(await receiver.change_metas_v1([key], [rename], False)) == [DENIED]
    assert (await receiver.get_meta(make(datastore.DataStoreGetMetaParam, data_id=key))).name == "read"
    await eventually(lambda: request(url)[1].startswith(f"{arrived.notification_id},{bob},".encode()))


async def test_an_operator_reviews_exports_and_erases(games):
    game = games["wiiu"]

    async def run(*words):
        return json.loads((await game.nexq(*words, "--game", "wiiu", "--json")).stdout)

    async with players(game, 2) as (ann, bob):
        key = await ann.post(b"level", flag=0x41)
        assert await outcome(bob.get(key)) == "DataStore::UnderReviewing"
        assert [each["id"] for each in await run("admin", "datastore", "list", "--status", "pending")] == [key]
        await run("admin", "datastore", "approve", key)
        assert await bob.get(key) == b"level"
        (exported,) = (await run("player", "export", ann.pid))["games"]["wiiu"]["plugins"]["datastore"]["objects"]
        assert await fetch(types.SimpleNamespace(url=exported["url"], size=5, root_ca_cert=b"")) == b"level"
    await game.nexq("player", "erase", ann.pid, "--yes")
    async with players(game, 1) as (carl,):
        with refused(NOT_FOUND):
            await carl.meta(key)
