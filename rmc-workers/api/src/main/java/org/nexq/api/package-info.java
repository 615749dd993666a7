/**
 * All that a plugin compiles against. Start at {@link org.nexq.api.Plugin}.
 *
 * <h2>Handlers</h2>
 *
 * A <em>handler</em> is a {@link org.nexq.api.Method}, a {@link org.nexq.api.Listener} or a scheduled job. Handlers run
 * on many threads of many worker processes, so a field is shared by some players and not by others. State that players
 * share belongs in {@link org.nexq.api.Sessions} or in the store.
 *
 * <h2>All or nothing</h2>
 *
 * What a handler does on its own thread takes effect as a whole when it returns, and not at all if it throws: its SQL
 * is committed, then its directory writes, its reply and its pushes are applied in that order. On any other thread each
 * operation takes effect at once, unless {@link org.nexq.api.Context#atomically} groups them.
 *
 * <h2>Compatibility</h2>
 *
 * Plugins implement {@code Plugin}, {@code Listener}, {@code Task}, {@code Interceptor}, {@code PlayerData},
 * {@code Import.Writer} and the hooks, which gain only default methods. NexQ implements every other interface here and in {@code org.nexq.api.store}, and may add methods
 * to those, and constants to the enums: give a {@code switch} over one a {@code default}.
 */
@NullMarked
package org.nexq.api;

import org.jspecify.annotations.NullMarked;
