package io.belfry.shell.commands;

import io.belfry.api.admin.ShardView;
import io.belfry.model.internal.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows the shards as this member sees them. */
@Service
@Command(
        scope = "belfry",
        name = "shards",
        description = "Shows each shard's leader and voters, and this member's replica and its problems.",
        detailedDescription = """
                Examples:
                  belfry:shards
                  belfry:shards --json""")
public final class ShardsCommand extends ReportCommand {
    @Override
    void run() {
        List<ShardView> shards = data.admin().shards();
        var table = table(shards)
                .text("Shard", ShardView::name)
                .text("Leader", ShardView::leader)
                .text("Voters", ShardView::voters)
                .text("Without a vote", ShardView::nonVoters)
                .text("This replica", ShardsCommand::replicaOf)
                .figure("Revision", ShardView::revision)
                .figure("Term", ShardView::term)
                .figure("Topics", ShardView::topics)
                .figure("Bytes", ShardView::bytes);
        print(table, ShardsCommand::toJson);
        for (ShardView shard : shards) {
            describeMove(shard).ifPresent(this::remark);
            shard.problems()
                    .forEach(problem ->
                            remark("Problem" + (shards.size() > 1 ? " of " + shard.name() : "") + ": " + problem));
        }
    }

    static Optional<String> describeMove(ShardView shard) {
        return shard.move()
                .map(move -> "The shard " + shard.name() + " is moving"
                        + (move.from().isEmpty() ? "" : " from " + String.join(", ", move.from()))
                        + (move.to().isEmpty() ? "" : " to " + String.join(", ", move.to()))
                        + (shard.leader().isEmpty()
                                ? ", and waits for a leader."
                                : ": " + Text.number(move.copiedBytes()) + " of " + Text.number(shard.bytes())
                                        + " bytes are there."));
    }

    private static String replicaOf(ShardView shard) {
        if (!shard.hasReplica()) {
            return "-";
        }
        return shard.isStopped() ? "stopped" : shard.isReady() ? "ready" : "waiting";
    }

    private static Map<String, Object> toJson(ShardView.Move move) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("from", move.from());
        row.put("to", move.to());
        row.put("copied_bytes", move.copiedBytes());
        return row;
    }

    private static Map<String, @Nullable Object> toJson(ShardView shard) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("name", shard.name());
        row.put("leader", shard.leader().orElse(null));
        row.put("voters", shard.voters());
        row.put("non_voters", shard.nonVoters());
        row.put("ready", shard.isReady());
        row.put("stopped", shard.isStopped());
        row.put("revision", shard.revision());
        row.put("term", shard.term());
        row.put("applied_index", shard.appliedIndex());
        row.put("snapshot_index", shard.snapshotIndex());
        row.put("cluster_id", shard.clusterId().orElse(null));
        row.put("has_replica", shard.hasReplica());
        row.put("topics", shard.topics());
        row.put("bytes", shard.bytes());
        row.put("waiting_records", shard.waitingRecords());
        row.put("move", shard.move().map(ShardsCommand::toJson).orElse(null));
        row.put("problems", shard.problems());
        return row;
    }
}
