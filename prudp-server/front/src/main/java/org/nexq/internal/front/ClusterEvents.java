package org.nexq.internal.front;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.front.control.HostedGame;
import org.nexq.internal.front.transport.ClientTable;
import org.nexq.internal.process.Failure;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.ClusterEvent;
import org.nexq.internal.status.FrontStatus;
import org.slf4j.LoggerFactory;

/** Does what a game's view of the cluster asks of this front. */
final class ClusterEvents {
    private final FrontParts front;
    private @Nullable Failure expulsion;

    ClusterEvents(FrontParts front) {
        this.front = front;
    }

    /** Why the cluster has expelled this node, or null. */
    @Nullable
    Failure expulsion() {
        return expulsion;
    }

    void handleAll() {
        for (int i = 0; i < front.games().size(); i++) {
            handle(front.games().get(i));
        }
    }

    private void handle(HostedGame game) {
        Cluster cluster = game.cluster();
        ClientTable clients = game.clients();
        for (ClusterEvent event = cluster.pollEvent(); event != null; event = cluster.pollEvent()) {
            if (event instanceof ClusterEvent.Apply apply) {
                game.router().apply(apply.effect());
            } else if (event instanceof ClusterEvent.Post post) {
                if (post.event() instanceof Event.Closed closed) {
                    front.history()
                            .of(game.config())
                            .disconnected(closed.entry().peer().pid(), closed.reason());
                }
                game.router().calls().post(post.event(), null, null);
            } else if (event instanceof ClusterEvent.AccessChanged) {
                front.access().changed(() -> {});
            } else if (event instanceof ClusterEvent.Isolated change) {
                front.router().workers().setIsolated(change.isolated());
            } else if (event instanceof ClusterEvent.Revoked revoked) {
                clients.onRevoked(revoked, game.router().directory().all(revoked.pid()));
            } else if (event instanceof ClusterEvent.Replayed replayed) {
                clients.abort(replayed.connection(), CloseCause.REPLAYED);
            } else if (event instanceof ClusterEvent.LeaseLost lost) {
                lost.connections().forEach(connection -> clients.abort(connection, CloseCause.SHUTDOWN));
            } else if (event instanceof ClusterEvent.Note note) {
                String logger = Cluster.class.getName();
                (note.game().isEmpty()
                                ? LoggerFactory.getLogger(logger)
                                : game.config().logger(logger))
                        .info("{}", note.text());
                front.recent()
                        .add(
                                FrontStatus.Note.Topic.CLUSTER,
                                (note.game().isEmpty() ? "" : note.game() + ": ") + note.text());
            } else if (event instanceof ClusterEvent.Expelled expelled) {
                expulsion = expelled.reason();
            }
        }
    }
}
