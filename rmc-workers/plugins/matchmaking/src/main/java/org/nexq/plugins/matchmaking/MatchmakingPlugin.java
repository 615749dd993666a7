package org.nexq.plugins.matchmaking;

import org.nexq.api.Context;
import org.nexq.api.Gatherings;
import org.nexq.api.Handlers;
import org.nexq.api.Notifications;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** The plugin {@code matchmaking}. */
public final class MatchmakingPlugin implements Plugin {
    @Override
    public String name() {
        return "matchmaking";
    }

    @Override
    public void setup(Setup setup) {
        Context context = setup.context();
        Settings settings = setup.settings(Settings.DEFAULTS);
        setup.migrations(
                MatchmakingSchema.TABLES,
                MatchmakingSchema.ATTRIBUTES_AND_PARTIES,
                MatchmakingSchema.BLOCKS_AND_MESSAGES);
        setup.dataType(MatchmakeSession.class);
        setup.dataType(PersistentGathering.class);

        Hooks hooks = new Hooks(context, settings);
        RateLimits rateLimits = new RateLimits(setup);
        LobbyNotifications notifications = new LobbyNotifications(setup.push(Notifications.class));
        JoinPolicy policy = new JoinPolicy(context, settings, hooks, rateLimits);
        GameModes modes = new GameModes(context);
        Lobbies lobbies = new Lobbies(context, modes, settings, hooks, rateLimits, policy, notifications);
        Communities communities = new Communities(context, settings, policy, notifications);
        Leaving leaving = new Leaving(context, modes, settings, lobbies);
        Editing editing = new Editing(modes, settings, policy, notifications);
        StockGatherings gatherings = new StockGatherings(context, hooks, policy);
        setup.provide(Gatherings.class, gatherings);

        // One change at a time in each game mode, on all workers and nodes: that keeps a lobby from filling twice.
        Handlers changes = setup.serialGroup("matchmaking");
        changes.serve(new Joining(
                new Parties(context, settings, hooks),
                lobbies,
                new AutoMatch(setup, modes, settings, hooks, rateLimits, lobbies)));
        changes.serve(editing);
        changes.serve(new GatheringMethods(lobbies, communities, editing, leaving));
        changes.serve(new Ownership(lobbies, communities));
        changes.serve(communities);
        changes.serve(leaving);
        changes.onClose(leaving::onClose);
        changes.onConnectionsLost(leaving::onConnectionsLost);
        changes.every(Leaving.SWEEP_PERIOD, "sweep", leaving::sweep);

        Moderation moderation = new Moderation(context, lobbies, communities);
        changes.commands(moderation);
        changes.playerData(moderation);

        setup.commands(new LobbyViews(context));
        setup.serve(new GatheringLookups(hooks));
        Participants participants = new Participants(settings, hooks);
        Browsing browsing = new Browsing(hooks, rateLimits);
        setup.serve(participants);
        setup.serve(new Participants.Ext(participants));
        setup.serve(browsing);
        setup.serve(new BrowsingWithUrls(browsing, participants, gatherings));
        setup.serve(new BlockLists());
        setup.serve(new CommunityLookups(context));
        setup.serve(new NotificationData(hooks, notifications));
    }
}
