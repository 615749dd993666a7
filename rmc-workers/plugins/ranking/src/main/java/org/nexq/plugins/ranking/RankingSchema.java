package org.nexq.plugins.ranking;

import org.nexq.api.store.Migration;

/** The plugin's tables. The entries and tallies are those of {@link Boards}, and {@link PendingChanges} explains the backlog. */
final class RankingSchema {
    private static final String TABLES = """
            CREATE TABLE ranking_scores (
                id ${id},
                pid BIGINT NOT NULL,
                unique_id BIGINT NOT NULL,
                category BIGINT NOT NULL,
                score BIGINT NOT NULL,
                sort_order TEXT NOT NULL,
                group_values BYTEA NOT NULL,
                param BIGINT NOT NULL,
                updated BIGINT NOT NULL,
                UNIQUE (pid, category, unique_id)
            );
            CREATE INDEX ranking_scores_unique_id ON ranking_scores (unique_id, category) WHERE unique_id <> 0;
            CREATE TABLE ranking_common_data (
                pid BIGINT NOT NULL,
                unique_id BIGINT NOT NULL,
                data BYTEA NOT NULL,
                PRIMARY KEY (pid, unique_id)
            );
            CREATE TABLE ranking_entries (
                board BIGINT NOT NULL,
                sort_key BIGINT NOT NULL,
                score_id BIGINT NOT NULL,
                PRIMARY KEY (board, sort_key, score_id)
            ) %1$s;
            CREATE TABLE ranking_tallies (
                board BIGINT NOT NULL,
                shift INTEGER NOT NULL,
                prefix BIGINT NOT NULL,
                scores BIGINT NOT NULL,
                total BIGINT NOT NULL,
                PRIMARY KEY (board, shift, prefix)
            ) %1$s;
            """;

    /** {@code sent_order} is the order that a score's upload named. NULL stands for its {@code sort_order}. */
    private static final String BACKLOG_AND_SENT_ORDER = """
            ALTER TABLE ranking_scores ADD COLUMN sent_order TEXT;
            CREATE INDEX ranking_common_data_unique_id ON ranking_common_data (unique_id) WHERE unique_id <> 0;
            CREATE TABLE ranking_backlog (
                pid BIGINT NOT NULL,
                category BIGINT NOT NULL,
                unique_id BIGINT NOT NULL,
                score_id BIGINT NOT NULL,
                deletes BOOLEAN NOT NULL,
                group_mask BIGINT NOT NULL,
                group_bytes BIGINT NOT NULL,
                new_param BIGINT,
                PRIMARY KEY (pid, category, unique_id)
            ) %1$s;
            CREATE INDEX ranking_backlog_category ON ranking_backlog (category);
            """;

    static final Migration FIRST = step(1, TABLES);
    static final Migration SECOND = step(2, BACKLOG_AND_SENT_ORDER);

    private RankingSchema() {}

    private static Migration step(int version, String script) {
        return Migration.of(version, script.formatted("WITHOUT ROWID"), script.formatted(""));
    }
}
