package io.belfry.node.shard;

import static io.belfry.model.internal.StoredForm.FLAG;
import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.log.internal.ReplicaStatus;
import io.belfry.model.internal.StoredForm;
import java.util.List;

/**
 * What a member tells the others of one of its replicas.
 *
 * @param shard its id in the catalogue
 * @param waiting how many entries its outboxes hold
 * @param relayProblems what keeps those from their topics
 */
record ReplicaReport(long shard, ReplicaStatus status, long waiting, List<String> relayProblems) {
    static final StoredForm<ReplicaReport> FORM = StoredForm.fields(
            ReplicaReport.class,
            LONG,
            StoredForm.fields(
                    ReplicaStatus.class,
                    TEXT.optional(),
                    TEXT.optional(),
                    TEXT.list(),
                    TEXT.list(),
                    FLAG,
                    FLAG,
                    LONG,
                    LONG,
                    LONG,
                    LONG,
                    LONG,
                    TEXT.list()),
            LONG,
            TEXT.list());

    static final ReplicaReport UNKNOWN = new ReplicaReport(0, ReplicaStatus.UNKNOWN, 0, List.of());
}
