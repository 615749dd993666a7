"""Ranking2, Messaging, Referee, Health and the rest of matchmaking, through NintendoClients' clients for them."""

import json

import pytest
from nintendo.nex import common, health, matchmaking, messaging, monitoring, ranking2, utility

from harness import make, player, refused
from harness.client import Messages
from harness.lobbies import HOST_MAY_OWN, Lobbies, community, criteria, heard, session

PAGE = common.ResultRange(0, 10)


@pytest.fixture(params=["wiiu", "switch"])
def game(request, services):
    return services[request.param]


async def exported_and_erased(game, who, plugin):
    """Returns what a plugin has on a player before and after an erasure."""

    async def export():
        text = (await game.nexq("player", "export", who.pid, "--game", game.preset)).stdout
        return json.loads(text)["games"][game.preset]["plugins"][plugin]

    before = await export()
    await game.nexq("player", "erase", who.pid, "--yes", "--game", game.preset)
    return before, await export()


async def test_ranking2(game):
    async with player(game) as ann, player(game) as bob, player(game) as eve:
        first, second, third = (ranking2.Ranking2Client(who.client) for who in (ann, bob, eve))

        async def put(client, score, unique_id=0):
            await client.put_score([make(ranking2.Ranking2ScoreData, misc=2**63, category=7, score=score)], unique_id)

        def rows(info):
            return [(row.rank, row.pid, row.score) for row in info.data]

        async def page(client, mode, **fields):
            return await client.get_ranking(make(ranking2.Ranking2GetParam, category=7, mode=mode, **fields))

        assert (await page(first, 2)).data == []
        assert list(vars(await first.get_category_setting(7)).values()) == [0, 99, 2**31 - 1, 4, 1, 0, 3, 12, True]
        assert list(vars(await first.get_category_setting(8)).values())[:2] == [0, 2**32 - 1]
        for client, score in ((first, 3), (first, 25), (second, 5), (third, 25)):
            await put(client, score)
        with refused("Ranking2::InvalidScore"):
            await put(first, 100)
        with refused("RendezVous::InvalidUniqueId"):
            await put(first, 1, await utility.UtilityClient(bob.client).acquire_nex_unique_id())
        with refused("RendezVous::InvalidUniqueId"):
            await put(first, 1, 12345)
        await second.put_common_data(make(ranking2.Ranking2CommonData, username="Bob", mii=b"M", binary_data=b"B"), 0)

        top = await page(first, 2, option_flags=1)
        assert (rows(top), top.num_entries) == ([(1, bob.pid, 5), (2, ann.pid, 25), (2, eve.pid, 25)], 3)
        assert (top.data[0].misc, *vars(top.data[0].common_data).values()) == (2**63, "Bob", b"M", b"B")
        assert rows(await page(third, 2, sort_flags=4))[1] == (2, eve.pid, 25)
        assert rows(await page(first, 0, pid=eve.pid)) == rows(await page(third, 1, count=1)) == [(2, eve.pid, 25)]
        assert rows(await page(first, 3)) == [(1, ann.pid, 25)]
        among = make(ranking2.Ranking2GetByListParam, category=7, offset=0, length=9, sort_flags=0, option_flags=0)
        among.seasons_to_go_back = 0
        assert rows(await first.get_ranking_by_principal_id(among, [eve.pid])) == [(1, eve.pid, 25)]
        with refused("Ranking2::InvalidArgument"):
            await page(first, 2, count=101)

        asked = make(ranking2.Ranking2EstimateScoreRankInput, category=7, seasons_to_go_back=0, score=6)
        estimate = await first.get_estimate_score_rank(asked)
        assert (estimate.rank, estimate.length) == (2, 3)
        charts = [make(ranking2.Ranking2ChartInfoInput, chart_index=index, seasons_to_go_back=0) for index in (1, 7, 9)]
        chart = await first.get_ranking_chart(charts[0])
        assert (chart.quantities, chart.estimate_median_score, chart.estimate_average_score) == ([1, 0, 2], 25, 55 / 3)
        assert [sum(each.quantities) for each in await first.get_ranking_charts(charts)] == [3, 3, 0]

        assert list(vars(await first.get_common_data(0, bob.pid, 0)).values()) == ["Bob", b"", b"B"]
        await second.delete_common_data(0)
        assert (await first.get_common_data(0, bob.pid, 0)).username == ""

        await game.nexq("admin", "--game", game.preset, "ranking2", "remove", 7, bob.pid)
        board = await game.nexq("admin", "--game", game.preset, "ranking2", "board", 7, "--json")
        assert [(row["rank"], row["pid"]) for row in json.loads(board.stdout)] == [(1, ann.pid), (1, eve.pid)]


async def test_messaging(services):
    game, instants = services["switch"], Messages()

    def box(pid=0, gid=0):
        return make(messaging.MessageRecipient, type=1 if pid else 2, pid=pid, gid=gid)

    def message(to, body, flags=0):
        kind = messaging.TextMessage if isinstance(body, str) else messaging.BinaryMessage
        result = make(kind, id=0, parent_id=0, sender=1, life_time=600, flags=flags, subject="S", sender_name="forged")
        vars(result).update(reception_time=common.DateTime(0), recipient=to, body=body)
        return result

    async with player(game) as ann, player(game, servers=[instants]) as bob, player(game) as eve:
        sender, reader, stranger = (messaging.MessagingClient(who.client) for who in (ann, bob, eve))
        own = box(bob.pid)
        sent = [await sender.deliver_message(message(own, body)) for body in ("one", b"two", "three", "four", "five")]
        ids = [each.modified_message.id for each in sent]
        assert (sent[0].modified_message.sender, sent[0].participants) == (ann.pid, [bob.pid])
        await sender.deliver_message(message(own, "now", flags=1))
        assert (await instants.next()).body == "now"
        with refused("Core::InvalidArgument"):
            await sender.deliver_message(message(own, "x" * 257))

        assert [await each.get_number_of_messages(own) for each in (reader, stranger)] == [5, 0]
        assert await stranger.retrieve_messages(own, ids, False) == []
        assert await stranger.retrieve_messages(box(eve.pid), ids, False) == []
        assert await stranger.delete_all_messages(own) == 0
        headers = await reader.get_message_headers(own, PAGE)
        assert [(each.id, each.sender_name) for each in headers] == [(key, str(ann.pid)) for key in ids]
        for leave in (True, False):
            assert [each.body for each in await reader.retrieve_messages(own, ids[:2], leave)] == ["one", b"two"]
        await reader.delete_messages(own, ids[2:3])
        taken = await reader.retrieve_all_messages_within_range(own, common.ResultRange(0, 1))
        assert ([each.body for each in taken], await reader.delete_all_messages(own)) == (["four"], 1)

        lobby = box(gid=(await Lobbies(ann).auto_match(23)).id)
        await Lobbies(bob).auto_match(23)
        assert (await sender.deliver_message(message(lobby, "all"))).participants == [ann.pid, bob.pid]
        assert await reader.delete_all_messages(lobby) == 0
        assert len(await reader.retrieve_all_messages_within_range(lobby, PAGE)) == 1
        assert [await each.get_number_of_messages(lobby) for each in (reader, stranger)] == [1, 0]
        with refused("RendezVous::NotParticipatedGathering"):
            await stranger.deliver_message(message(lobby, "spam"))

        request = messaging.streams.StreamOut(ann.client.settings)
        request.list([bob.pid, eve.pid], request.pid)
        request.anydata(message(own, "both"))
        await ann.client.request(23, 8, request.get())
        assert [each.body for each in await stranger.retrieve_all_messages_within_range(box(eve.pid), PAGE)] == ["both"]

    before, after = await exported_and_erased(game, ann, "messaging")
    assert ([each["text"] for each in before["sent"]], after["sent"]) == (["all", "both"], [])


async def test_referee(game):
    async with player(game) as ann, player(game) as bob, player(game) as eve:
        first, second, third = (matchmaking.MatchmakeRefereeClient(who.client) for who in (ann, bob, eve))
        gid = (await Lobbies(ann).auto_match(120)).id
        await Lobbies(bob).auto_match(120)
        await heard(ann, 1)
        pids = [bob.pid, ann.pid]
        initial = make(matchmaking.MatchmakeRefereeStatsInitParam, category=3, initial_rating=1500)
        assert (await first.create_stats(initial)).rating_value == 1500
        assert (await first.get_or_create_stats(initial)).pid == ann.pid
        with refused("MatchmakeReferee::AlreadyExists"):
            await first.create_stats(initial)

        param = make(matchmaking.MatchmakeRefereeStartRoundParam, personal_data_category=3, gid=gid, pids=pids)
        with refused("MatchmakeReferee::NotParticipatedGathering"):
            await third.start_round(param)
        key = await first.start_round(param)
        assert [await heard(who, 1) for who in (ann, bob)] == [[(116000, ann.pid, key, 0)]] * 2
        assert vars(await second.get_start_round_param(key)) == vars(param)
        assert await second.get_round_participants(key) == pids
        assert [each.id for each in await second.get_not_summarized_round()] == [key]
        with refused("MatchmakeReferee::RoundNotFound"):
            await first.get_start_round_param(key + 1)
        with refused("MatchmakeReferee::NotParticipatedRound"):
            await third.end_round_without_report(key)

        won = make(matchmaking.MatchmakeRefereePersonalRoundResult, pid=ann.pid, round_win_loss=1, rating_change=16)
        vars(won).update(personal_round_result_flag=0, buffer=b"x")
        for client in (first, second):
            await client.end_round(make(matchmaking.MatchmakeRefereeEndRoundParam, round_id=key, results=[won]))
        assert [vars(each) for each in (await second.get_round(key)).results] == [vars(won)]
        other = await first.start_round(param)
        for client in (first, second):
            await client.end_round_without_report(other)
        assert await second.get_not_summarized_round() == []

        forced = [await first.start_round(param) for _ in range(20)]
        with refused("RendezVous::LimitExceeded"):
            await first.start_round(param)
        await second.end_round_without_report(forced[0])
        await first.end_round_without_report(forced[0])
        await first.start_round(param)

        targets = [make(matchmaking.MatchmakeRefereeStatsTarget, pid=pid, category=3) for pid in (ann.pid, bob.pid)]
        stats = await third.get_stats_primary(targets[0])
        assert (stats.rating_value, stats.recent_win, stats.total_win, stats.total_loss) == (1516, 1, 1, 0)
        assert [vars(each) for each in await third.get_stats_all(targets[0])] == [vars(stats)]
        assert [each.is_success() for each in (await third.get_stats_primaries(targets)).results] == [True, False]
        await first.reset_stats()
        with refused("MatchmakeReferee::StatsNotFound"):
            await third.get_stats_primary(targets[0])


async def test_health(game):
    async with player(game) as ann:
        daemon, monitor = health.HealthClient(ann.client), monitoring.MonitoringClient(ann.client)
        for ping in (daemon.ping_daemon, daemon.ping_database, daemon.run_sanity_check, daemon.fix_sanity_errors):
            assert await ping()
        assert (await monitor.ping_daemon(), await monitor.get_cluster_members()) == (True, [])


async def test_a_block_either_way_keeps_players_apart(game):
    async with player(game) as ann, player(game) as bob:
        owner, joiner = Lobbies(ann), Lobbies(bob)
        gid = (await owner.auto_match(24)).id
        await owner.extension.add_to_block_list([bob.pid, 5, 5])
        assert await owner.extension.get_my_block_list() == [5, bob.pid]
        with refused("RendezVous::DeniedByParticipants"):
            await joiner.extension.join_matchmake_session_ex(gid, "", True, 1)
        assert (await joiner.auto_match(24)).id != gid

        await owner.extension.remove_from_block_list([bob.pid])
        await joiner.extension.add_to_block_list([ann.pid])
        with refused("RendezVous::ParticipantInBlackList"):
            await joiner.extension.join_matchmake_session(gid, "")
        await joiner.extension.join_matchmake_session_ex(gid, "", True, 1)
        await joiner.extension.clear_my_block_list()
        assert [await each.extension.get_my_block_list() for each in (owner, joiner)] == [[5], []]


async def test_a_partial_update_changes_what_its_mask_names(services):
    async with player(services["switch"]) as ann, player(services["switch"]) as bob:
        owner, other = Lobbies(ann), Lobbies(bob)
        gid = (await owner.auto_match(44, param=make(matchmaking.MatchmakeParam, param={"a": 1}))).id
        update = make(matchmaking.UpdateMatchmakeSessionParam, gid=gid, attributes=[9] * 6, open_participation=False)
        vars(update).update(application_buffer=b"B", progress_score=7, started_time=common.DateTime(99), game_mode=45)
        vars(update).update(user_password="P", description="D", min_participants=2, max_participants=8, codeword="C")
        vars(update).update(matchmake_system=2, participation_policy=0, policy_argument=0)
        update.param.param = {"b": 2}

        async def state():
            found = await owner.extension.find_matchmake_session_by_gathering_id_detail(gid)
            return vars(found) | {"param": set(found.param.param), "started_time": found.started_time.value()}

        for mask, changes in {
            0x1: {"attribs": [9] * 6},
            0x2: {"open_participation": False},
            0x4: {"application_data": b"B"},
            0x8: {"progress_score": 7},
            0x40: {"param": {"a", "b", "@SR", "@GIR"}},
            0x20: {"param": {"b", "@SR", "@GIR"}},
            0x80: {"started_time": 99},
            0x100: {"user_password": "P", "user_password_enabled": True},
            0x200: {"game_mode": 45},
            0x400: {"description": "D"},
            0x800: {"min_participants": 2},
            0x1000: {"max_participants": 8},
            0x2000: {"matchmake_system": 2},
            0x4000: {"codeword": "C"},
        }.items():
            before, update.modification_flags = await state(), mask
            await owner.extension.update_matchmake_session_part(update)
            assert await state() == before | changes
        with refused("RendezVous::PermissionDenied"):
            await other.extension.update_matchmake_session_part(update)


async def test_gatherings_by_the_oldest_methods(game):
    def pids(urls):
        return {url["PID"] for url in urls}

    async with player(game) as ann, player(game) as bob, player(game) as eve:
        owner, guest, stranger = Lobbies(ann), Lobbies(bob), Lobbies(eve)
        gid = await owner.basic.register_gathering(session(21, flags=HOST_MAY_OWN))
        club = await owner.basic.register_gathering(community())
        for client, key in ((owner, gid), (guest, gid), (guest, club)):
            assert await client.basic.participate(key, "Hello")
        assert await owner.basic.update_gathering(make(matchmaking.Gathering, id=gid, description="New"))
        assert await owner.basic.set_state(gid, 6)
        assert (await stranger.basic.get_state(gid)).state == 6
        assert [each.id for each in await stranger.basic.find_by_owner(ann.pid, PAGE)] == [gid, club]
        found = await stranger.basic.find_by_participants([ann.pid, bob.pid])
        assert [(each.id, each.description, each.game_mode) for each in found] == [(gid, "New", 21)]

        for details in (
            await guest.basic.get_detailed_participants(gid),
            await guest.ext.get_detailed_participants(gid, True),
        ):
            assert [(each.pid, each.message) for each in details] == [(ann.pid, ""), (bob.pid, "Hello")]
        assert pids(await guest.basic.get_participants_urls(gid)) == {ann.pid, bob.pid}
        assert pids((await guest.ext.get_participants_urls([gid]))[0].urls) == {ann.pid, bob.pid}
        assert common.StationURL.parse((await guest.basic.get_session_url(gid)).url)["PID"] == ann.pid
        for ask in (
            stranger.basic.get_detailed_participants,
            stranger.basic.get_participants_urls,
            stranger.basic.get_session_url,
        ):
            with refused("RendezVous::PermissionDenied"):
                await ask(gid)
        with refused("RendezVous::SessionVoid"):
            await guest.basic.get_participants_urls(club)

        browse, every = stranger.extension, criteria(21, exclude_locked=False)
        for is_open in (True, False):
            for reply in (
                await browse.browse_matchmake_session_with_host_urls(every, PAGE),
                await browse.browse_matchmake_session_with_host_urls_no_holder(every, PAGE),
            ):
                assert [(each.gid, pids(each.urls)) for each in reply.urls] == [(gid, {ann.pid} if is_open else set())]
            await owner.extension.close_participation(gid)
        if game.preset == "switch":
            reply = await browse.browse_matchmake_session_with_host_urls_no_holder_no_result_range(every)
            assert [each.id for each in reply.sessions] == [gid]

        with refused("RendezVous::PermissionDenied"):
            await stranger.basic.update_gathering_ownership(gid, True)
        assert await guest.basic.update_gathering_ownership(gid, True)
        assert await guest.basic.launch_session(gid, "")
        assert await owner.basic.cancel_participation(gid, "")
        await owner.ext.delete_from_deletions([gid], ann.pid)
        left = await guest.find(gid)
        assert (left.owner, left.host, left.num_participants) == (bob.pid, bob.pid, 1)
        plain = await stranger.basic.register_gathering(matchmaking.Gathering())
        assert (await stranger.find(plain)).owner == eve.pid
