package org.nexq.plugins.datastore;

import java.util.Optional;

/** The hook's implementation. */
record StockDataStore(
        ObjectTable objects, Permissions permissions, Search searches, Downloads downloads, Ratings ratings)
        implements DataStore {
    @Override
    public MetaInfo getMeta(long pid, long dataId, int resultOptions) {
        return objects.describe(permissions.readable(pid, dataId, 0), resultOptions);
    }

    @Override
    public SearchResult search(long pid, SearchParam search) {
        return searches.run(pid, search);
    }

    @Override
    public GetInfo download(long pid, long dataId) {
        return downloads.download(pid, dataId, PersistenceTarget.NONE, 0);
    }

    @Override
    public void addRatingSlot(long dataId, int slot, RatingRules rules) {
        Limits.requireRules(slot, Ratings.ALL_SLOTS, rules);
        objects.lock();
        ratings.addSlot(objects.get(dataId).id(), slot, rules);
    }

    @Override
    public RatingInfo rate(long pid, long dataId, int slot, int value) {
        objects.lock();
        return ratings.rate(pid, permissions.readable(pid, dataId, 0), slot, value);
    }

    @Override
    public Optional<RatingInfo> getRating(long pid, long dataId, int slot) {
        return ratings.find(permissions.readable(pid, dataId, 0).id(), slot);
    }
}
