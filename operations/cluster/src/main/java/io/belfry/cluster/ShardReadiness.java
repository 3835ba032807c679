package io.belfry.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether the shard is ready on the started nodes, or cannot become ready with the nodes that run. */
final class ShardReadiness {
    private ShardReadiness() {}

    /** What is still to be waited for, if anything. */
    static Optional<String> obstacle(List<KarafNode> started, List<KarafNode> answering, int planned, Duration limit) {
        Map<String, JsonNode> shards = new LinkedHashMap<>();
        for (KarafNode node : answering) {
            try {
                shards.put(node.name(), node.json("belfry:shards --json", limit).path(0));
            } catch (ClusterException e) {
                if (isAmong(node, started) && node.mayHave("belfry-data", limit)) {
                    return Optional.of(String.valueOf(e.getMessage()));
                }
            }
        }
        // A stopped replica waits for an operator, and says so itself.
        shards.values().removeIf(shard -> shard.path("stopped").asBoolean());
        // Nor is a replica waited for that withholds its vote until a missing node starts.
        shards.values()
                .removeIf(shard -> answering.size() < planned
                        && shard.path("problems").toString().contains("does not vote"));
        for (KarafNode node : started) {
            JsonNode shard = shards.get(node.name());
            if (shard != null
                    && !shard.path("ready").asBoolean()
                    && (isOpening(shard) || canHaveALeader(shards, planned))) {
                return Optional.of("The shard is not ready on " + node.name() + ": " + shard);
            }
        }
        return Optional.empty();
    }

    /** Whether the replica is still opening: it has reported neither data nor a problem. */
    private static boolean isOpening(JsonNode shard) {
        return !holdsData(shard) && shard.path("problems").isEmpty();
    }

    private static boolean holdsData(JsonNode shard) {
        return shard.path("cluster_id").isTextual();
    }

    private static boolean canHaveALeader(Map<String, JsonNode> shards, int planned) {
        boolean founding = shards.size() == planned
                && shards.values().stream().allMatch(shard -> shard.path("term").asLong() == 0);
        return founding
                || shards.values().stream()
                        .anyMatch(shard -> isOpening(shard)
                                || 2
                                                * shard.path("voters")
                                                        .valueStream()
                                                        .map(voter -> shards.get(voter.asText()))
                                                        .filter(voter -> voter != null && holdsData(voter))
                                                        .count()
                                        > shard.path("voters").size());
    }

    private static boolean isAmong(KarafNode node, List<KarafNode> nodes) {
        return nodes.stream().anyMatch(other -> other.number() == node.number());
    }
}
