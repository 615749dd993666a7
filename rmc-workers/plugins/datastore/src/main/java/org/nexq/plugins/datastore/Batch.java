package org.nexq.plugins.datastore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** What came of each item of a request. An item must be refused before it writes, or else undo what it wrote. */
record Batch<T>(List<T> values, List<ResultCode> results) {
    /** If it is {@code transactional}, the first refusal fails the whole call. */
    static <T> Batch<T> run(List<?> items, boolean transactional, T zeroed, IntFunction<T> action) {
        Limits.requireBatch(items);
        Batch<T> batch = new Batch<>(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < items.size(); i++) {
            try {
                batch.values.add(action.apply(i));
                batch.results.add(ResultCode.SUCCESS);
            } catch (NexException e) {
                if (transactional) {
                    throw e;
                }
                batch.values.add(zeroed);
                batch.results.add(e.result());
            }
        }
        return batch;
    }

    static List<ResultCode> results(List<?> items, boolean transactional, IntConsumer action) {
        return run(items, transactional, true, i -> {
                    action.accept(i);
                    return true;
                })
                .results;
    }

    /** A request has a parameter for each item, or one for all. */
    static <P> List<P> parametersFor(List<?> items, List<P> parameters) {
        Limits.require(parameters.size() == items.size() || parameters.size() == 1, "the lists differ in length");
        return parameters.size() == 1 ? Collections.nCopies(items.size(), parameters.get(0)) : parameters;
    }
}
