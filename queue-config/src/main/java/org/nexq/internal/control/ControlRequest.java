package org.nexq.internal.control;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.status.ConnectionList;
import org.nexq.internal.status.FrontStatus;

/**
 * What can be asked on a server's two control sockets. The front answers the first group, and the process that holds
 * the state directory answers the second, once the work is done. A request that names no reply gets {@code true}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "request")
public sealed interface ControlRequest {
    /** Gets {@link Registration.Accepted}, whose directory is relative to the state directory. */
    record Register(Registration worker) implements ControlRequest {}

    /**
     * Follows {@link Register} once the worker has opened its lane. Opening is slow, so the worker gets no call until
     * then.
     */
    record Attach() implements ControlRequest {}

    /** Gets a {@link FrontStatus}; its methods, metrics and notes are empty unless {@code detailed}. */
    record Status(boolean detailed) implements ControlRequest {}

    /** Gets an array of the {@link ClientFailure}s in the sample. */
    record Failures() implements ControlRequest {}

    /** Gets a {@link ConnectionList} of this node, or of one game or player on it. */
    record Connections(@Nullable String game, @Nullable Long pid, int limit) implements ControlRequest {}

    /**
     * Closes one connection, or all of a player's, on any node, and revokes the player's tickets, in one game or all.
     * Gets their number.
     */
    record Kick(
            @Nullable String game,
            @Nullable Long pid,
            @Nullable Long connection) implements ControlRequest {}

    /**
     * Revokes the tickets that these accounts hold, on every node, and disconnects the removed ones.
     *
     * @param removed the pids of accounts that no longer exist
     * @param changed the pids of accounts that have a new password
     */
    record Revoke(String game, List<Long> removed, List<Long> changed) implements ControlRequest {}

    /** Ends a generation's standby and drains the generations before it, in one step. The workers of the kept pools pass into it instead. */
    record Promote(int generation, List<String> keptPools) implements ControlRequest {}

    /** Gets a version text. One front can take another's connections over if their texts are equal and not empty. */
    record HandoverVersion() implements ControlRequest {}

    /**
     * Has a front on standby take the serving front's place, and then promote its generation. The reply comes first. If it fails, that front exits.
     *
     * @param dropped the serving front's games whose connections cannot be kept
     */
    record TakeOver(List<String> dropped, List<String> keptPools) implements ControlRequest {}

    /** From the new front to the serving one, which answers with its listening sockets in frames. */
    record PassListeners() implements ControlRequest {}

    /**
     * From the new front to the serving one, which answers with its state in frames.
     *
     * @param games the new front's, each by {@code Config.identityOf}
     */
    record HandOver(List<String> games, List<String> dropped) implements ControlRequest {}

    /** Has the front clear up after a front that never came to serve. */
    record RetainLanes() implements ControlRequest {}

    /** Sets a logger's level in the front, in its workers, and in those that join later. */
    record LogLevel(String logger, String level) implements ControlRequest {}

    /** Adds to the recent events that operators see. */
    record Note(FrontStatus.Note.Topic topic, String text) implements ControlRequest {}

    /** Gets an array of the {@link Registration.Command}s of one game's plugins. */
    record Commands(String game) implements ControlRequest {}

    /**
     * Gets what the operation does, once a worker has carried it out.
     *
     * @param game the game of a plugin's command, as the config names it
     * @param action goes into the history if the operation succeeds
     */
    record Operate(
            String game, Operation operation, @Nullable Action action) implements ControlRequest {}

    /** Adds to the history. */
    record Audit(Action action) implements ControlRequest {}

    /** Gets whether a player is online, or still has calls or events under way on this node, in one game or any. */
    record IsActive(@Nullable String game, long pid) implements ControlRequest {}

    /** Takes this node out of login's rotation, or puts it back. */
    record Drain(boolean draining) implements ControlRequest {}

    // The second group.

    /** Gets the supervisor's view of its pools. */
    record SupervisorStatus() implements ControlRequest {}

    /** Gets a sentence. Without a size, it hands the pool back to the autoscaler. */
    record Scale(String pool, @Nullable Integer size) implements ControlRequest {}

    /** Gets a sentence. With {@code disconnects}, it goes on even if it cannot keep every player. */
    record Reload(boolean disconnects) implements ControlRequest {}

    /**
     * As {@link Reload}, but it always replaces the front.
     *
     * @param command the {@code bin/nexq} of the installation to run from
     * @param variables new values for the server's environment
     */
    record Restart(boolean disconnects, String command, Map<String, String> variables) implements ControlRequest {}

    /** Gets the serving generation. */
    record GetServing() implements ControlRequest {}

    /** Gets its reply once this generation no longer serves. */
    record AwaitReload(int generation) implements ControlRequest {}

    /** Gets no reply: the connection ends when the process does. */
    record Stop() implements ControlRequest {}
}
