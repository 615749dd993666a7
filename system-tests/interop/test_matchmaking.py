"""The `matchmaking` plugin, on servers that nothing disturbs."""

import itertools

from nintendo.nex import common, matchmaking, nattraversal

from harness import make, player, refused
from harness.lobbies import (
    ADDED,
    HOST_CHANGED,
    HOST_MAY_OWN,
    JOINED,
    LEFT,
    MIGRATE_OWNER,
    OWNER_CHANGED,
    PASSWORD_CLEARED,
    PASSWORD_SET,
    UNREGISTERED,
    VERBOSE,
    Lobbies,
    community,
    criteria,
    crowd,
    heard,
    session,
)

modes = itertools.count(1000)
PAGE = common.ResultRange(0, 10)


async def test_eight_players_fill_two_lobbies_probe_their_hosts_and_leave(stock):
    mode = next(modes)
    async with crowd() as people:
        players = await people.add(stock, 8)
        # Only the first lobby tells everybody of joins and leaves.
        flags = [MIGRATE_OWNER | VERBOSE] * 4 + [MIGRATE_OWNER] * 4
        matched = [
            await Lobbies(who).auto_match(mode, f"hi {who.pid}", flags=flag)
            for who, flag in zip(players, flags, strict=True)
        ]
        first, second = matched[0].id, matched[4].id
        assert first != second
        assert [(lobby.id, lobby.num_participants) for lobby in matched] == [
            *itertools.product((first, second), (1, 2, 3, 4))
        ]
        assert [len(key) for key in {lobby.session_key for lobby in matched}] == [32, 32]

        for index, (who, lobby) in enumerate(zip(players, matched, strict=True)):
            host = players[index // 4 * 4]
            assert (lobby.owner, lobby.host) == (host.pid, host.pid)
            if who is not host:
                urls = await Lobbies(who).basic.get_session_urls(lobby.id)
                assert [url["RVCID"] for url in urls] == [host.connection_id] * 2
                await nattraversal.NATTraversalClient(who.client).request_probe_initiation_ext(urls, who.public_url)
                probe = await host.probes.next()
                assert repr(probe) == repr(who.public_url)
                await nattraversal.NATTraversalClient(host.client).request_probe_initiation_ext([probe], urls[1])
                assert repr(await who.probes.next()) == repr(host.public_url)

        a, b, c, d, e, f, g, h = (who.pid for who in players)
        for index in (1, 0, 3, 2, 5, 4, 7, 6):
            await Lobbies(players[index]).leave(matched[index].id, "bye")
        for who in players:
            # Pushes and replies share one order, so nothing is on its way after this.
            assert await Lobbies(who).browse(mode) == []

    def joins(gid, *pids):
        return [(JOINED, pid, gid, pid, f"hi {pid}", count) for count, pid in pids]

    def left(gid, pid):
        return [(LEFT, pid, gid, pid, "bye", 0)]

    def handed(gid, old, new):
        return [(OWNER_CHANGED, old, gid, new, "", 0), (HOST_CHANGED, old, gid, 0, "", 0)]

    arrivals = joins(first, (1, a), (2, b), (3, c), (4, d))
    departures = left(first, b) + handed(first, a, c) + left(first, a)
    assert [
        [(n.type, n.pid, n.param1, n.param2, n.text, n.param3) for n in who.notifications.received] for who in players
    ] == [
        arrivals + left(first, b),
        arrivals[1:],
        arrivals[2:] + departures + left(first, d),
        arrivals[3:] + departures,
        joins(second, (2, f), (3, g), (4, h)) + left(second, f),
        [],
        handed(second, e, g) + left(second, e) + left(second, h),
        handed(second, e, g),
    ]


async def test_an_owner_edits_a_lobby_that_others_find_without_its_key(stock):
    mode = next(modes)
    async with player(stock) as owner, player(stock) as other:
        mine, theirs = Lobbies(owner), Lobbies(other)
        created = await mine.extension.create_matchmake_session(session(mode, description="ロビー"), "", 2)
        gid = created.gid
        await mine.extension.update_matchmake_session_attribute(gid, [1, 2, 3, 4, 5, 6])
        await mine.extension.modify_current_game_attribute(gid, 5, 2**32 - 1)
        await mine.extension.update_application_buffer(gid, b"stage")
        await mine.extension.update_progress_score(gid, 40)
        await mine.extension.close_participation(gid)
        with refused("RendezVous::SessionClosed"):
            await theirs.extension.join_matchmake_session(gid, "")
        with refused("RendezVous::PermissionDenied"):
            await theirs.extension.open_participation(gid)
        await mine.extension.open_participation(gid)

        wanted = criteria(mode, attribs=["0,1", "", "9|3", "4", "", ""])
        [playing] = await theirs.extension.get_playing_session([owner.pid, other.pid])
        for seen in (
            *await theirs.extension.browse_matchmake_session(wanted, PAGE),
            *await theirs.extension.browse_matchmake_session_no_holder(wanted, PAGE),
            *await theirs.extension.find_matchmake_session_by_owner(owner.pid, PAGE),
            await theirs.extension.find_matchmake_session_by_gathering_id_detail(gid),
            await theirs.find(gid),
            playing.gathering,
        ):
            assert (seen.id, seen.description, seen.attribs) == (gid, "ロビー", [1, 2, 3, 4, 5, 2**32 - 1])
            assert (seen.application_data, seen.progress_score, seen.num_participants) == (b"stage", 40, 2)
            assert seen.session_key == b""
        assert [lobby.id for lobby in await theirs.extension.browse_matchmake_session(wanted, PAGE)] == [gid]
        [simple] = await theirs.extension.get_simple_playing_session([owner.pid], True)
        assert (simple.pid, simple.gid, simple.game_mode) == (owner.pid, gid, mode)

        with refused("RendezVous::SessionFull"):
            await theirs.extension.join_matchmake_session_ex(gid, "", False, 3)
        assert await theirs.extension.join_matchmake_session_ex(gid, "", False, 2) == created.session_key
        assert await mine.basic.unregister_gathering(gid)
        assert await heard(other, 1) == [(UNREGISTERED, owner.pid, gid, 0)]
        with refused("RendezVous::SessionVoid"):
            await theirs.find(gid)


async def test_a_team_forms_and_then_auto_matches_as_one(stock):
    team_mode, mode = next(modes), next(modes)
    party = {"gid_for_participation_check": 0, "options": 0, "join_message": "", "num_participants": 1}
    async with player(stock) as leader, player(stock) as mate, player(stock) as rival:
        terms = session(team_mode, flags=HOST_MAY_OWN)
        create = make(matchmaking.CreateMatchmakeSessionParam, session=terms, additional_participants=[], **party)
        team = await Lobbies(leader).extension.create_matchmake_session_with_param(create)
        join = make(matchmaking.JoinMatchmakeSessionParam, gid=team.id, participants=[], behavior=0, **party)
        vars(join).update(user_password="", system_password="", extra_participants=0)
        joined = await Lobbies(mate).extension.join_matchmake_session_with_param(join)
        assert (joined.session_key, joined.num_participants) == (team.session_key, 2)

        battle = await Lobbies(rival).extension.auto_matchmake_postpone(session(mode), "")
        match = make(matchmaking.AutoMatchmakeParam, session=session(mode), participants=[mate.pid], **party)
        vars(match).update(gid_for_participation_check=team.id, search_criteria=[criteria(mode)], target_gids=[])
        found = await Lobbies(leader).extension.auto_matchmake_with_param_postpone(match)
        assert (found.id, found.num_participants) == (battle.id, 3)
        assert await heard(mate, 1) == [(ADDED, leader.pid, battle.id, mate.pid)]
        assert await heard(rival, 2) == [(JOINED, leader.pid, battle.id, who.pid) for who in (leader, mate)]

        await Lobbies(mate).basic.update_session_host(team.id, True)
        await Lobbies(mate).basic.migrate_gathering_ownership(team.id, [leader.pid], True)
        assert await heard(mate, 2) == [(OWNER_CHANGED, mate.pid, team.id, who.pid) for who in (mate, leader)]
        now = await Lobbies(leader).find(team.id)
        assert (now.owner, now.host, now.num_participants) == (leader.pid, mate.pid, 2)


async def test_a_community_is_joined_by_password_and_counts_its_lobbies(stock):
    async with player(stock) as owner, player(stock) as other:
        mine, theirs = Lobbies(owner).extension, Lobbies(other).extension
        gid = await mine.create_community(community(password="karts"), "")
        with refused("RendezVous::InvalidGatheringPassword"):
            await theirs.join_community(gid, "", "bikes")
        await theirs.join_community(gid, "", "karts")
        await Lobbies(other).auto_match(next(modes), matchmake_system=5, attribs=[gid, 0, 0, 0, 0, 0])

        [found] = await theirs.find_community_by_participant(other.pid, PAGE)
        assert (found.id, found.password, found.num_participants, found.matchmake_session_count) == (gid, "", 2, 1)
        assert [found.password for found in await mine.find_community_by_gathering_id([gid])] == ["karts"]
        assert [found.matchmake_session_count for found in await mine.get_simple_community([gid])] == [1]
        assert await mine.find_official_community(False, PAGE) == []


async def test_every_participant_hears_of_a_system_password_and_of_its_end(stock):
    async with player(stock) as owner, player(stock) as guest:
        mode = next(modes)
        gid = (await Lobbies(owner).auto_match(mode)).id
        await Lobbies(guest).auto_match(mode)
        await heard(owner, 1)

        password = await Lobbies(owner).extension.generate_matchmake_session_system_password(gid)
        await Lobbies(owner).extension.clear_matchmake_session_system_password(gid)
        for who in (owner, guest):
            events = [await who.notifications.next() for _ in range(2)]
            assert [(event.type, event.pid, event.param1, event.text) for event in events] == [
                (PASSWORD_SET, owner.pid, gid, password),
                (PASSWORD_CLEARED, owner.pid, gid, ""),
            ]


async def test_nine_attributes_a_long_buffer_and_100_values_in_a_criterion(stock):
    mode = next(modes)
    attributes = [4_000_000_099, *range(8)]
    async with player(stock) as owner, player(stock) as other:
        terms = session(mode, attribs=attributes, application_data=bytes(513))
        created = await Lobbies(owner).extension.create_matchmake_session(terms, "", 1)

        hundred = "|".join(str(4_000_000_000 + n) for n in range(100))
        wanted = criteria(mode, attribs=[hundred, *[""] * 7, "7"])
        [found] = await Lobbies(other).extension.browse_matchmake_session(wanted, PAGE)
        assert (found.id, found.attribs, found.application_data) == (created.gid, attributes, bytes(513))


async def test_only_a_search_with_its_codeword_lists_a_room(shared):
    mode = next(modes)
    async with player(shared("switch")) as owner, player(shared("switch")) as other:
        created = await Lobbies(owner).extension.create_matchmake_session(session(mode, codeword="word"), "", 1)

        assert await Lobbies(other).browse(mode) == []
        assert await Lobbies(other).extension.get_playing_session([owner.pid]) == []
        [found] = await Lobbies(other).extension.browse_matchmake_session(criteria(mode, codeword="word"), PAGE)
        assert await Lobbies(other).extension.join_matchmake_session(found.id, "") == created.session_key


async def test_a_method_that_is_not_served_says_so(stock):
    async with player(stock) as me:
        with refused("Core::NotImplemented"):
            await Lobbies(me).extension.debug_notify_event(me.pid, 0, 0, 0, 0, "")
