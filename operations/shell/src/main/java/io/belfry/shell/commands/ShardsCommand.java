package io.belfry.shell.commands;

import io.belfry.api.admin.ShardView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows the shard as this member's replica sees it. */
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
                .text("This replica", shard -> shard.isStopped() ? "stopped" : shard.isReady() ? "ready" : "waiting")
                .figure("Revision", ShardView::revision)
                .figure("Term", ShardView::term);
        print(table, ShardsCommand::toJson);
        shards.forEach(shard -> shard.problems().forEach(problem -> remark("Problem: " + problem)));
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
        row.put("problems", shard.problems());
        return row;
    }
}
