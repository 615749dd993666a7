package org.nexq.plugins.datastore;

import java.util.Optional;

/**
 * The hook by which a game's own methods use the stock plugin's objects. Each method acts as a player, within their
 * permissions, in the running handler's transaction, and throws the {@link org.nexq.model.NexException} that the
 * standard method would.
 *
 * <p>The rating slots 16 to 31 are for plugins. Players can neither declare, rate nor read them by a standard method.
 */
public interface DataStore {
    /** Reads an object, with the parts that a sum of {@link MetaInfo}'s constants names. */
    MetaInfo getMeta(long pid, long dataId, int resultOptions);

    /** Searches. An order by a rating slot leaves out the objects that lack it. */
    SearchResult search(long pid, SearchParam search);

    /** Returns where to fetch an object's file, and counts the read. */
    GetInfo download(long pid, long dataId);

    /** Gives an object a rating slot, unless it has that one already. */
    void addRatingSlot(long dataId, int slot, RatingRules rules);

    /** Rates an object by its slot's rules, and returns the slot as it then is. */
    RatingInfo rate(long pid, long dataId, int slot, int value);

    /** Returns an object's ratings in a slot, if it has that slot. */
    Optional<RatingInfo> getRating(long pid, long dataId, int slot);
}
