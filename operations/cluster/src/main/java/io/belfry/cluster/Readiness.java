package io.belfry.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decides when nodes that were started are one cluster with the others that run. */
final class Readiness {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final Duration ANSWER = Duration.ofSeconds(5);

    private final List<KarafNode> started;
    private final List<KarafNode> all;
    private String obstacle = "";

    private Readiness(List<KarafNode> started, List<KarafNode> all) {
        this.started = started;
        this.all = all;
    }

    /** Returns once the started nodes, and every other node that answers, all see each other, the shard is ready and HTTP answers. */
    static void await(List<KarafNode> started, List<KarafNode> all) {
        var readiness = new Readiness(started, all);
        if (!Polling.holdsWithin(LIMIT, readiness::isReached)) {
            throw new ClusterException("The nodes are not one cluster after " + LIMIT.toMinutes() + " minutes: "
                    + readiness.obstacle + "\nSee " + started.get(0).log() + " and the other nodes' logs.");
        }
    }

    private boolean isReached() {
        for (KarafNode node : started) {
            if (!node.isRunning()) {
                throw new ClusterException(node.name() + " ended while starting. See "
                        + node.folder().resolve("console.log") + " and " + node.log());
            }
        }
        Map<String, JsonNode> views = new LinkedHashMap<>();
        for (KarafNode node : all) {
            try {
                views.put(node.name(), node.members(ANSWER));
            } catch (ClusterException e) {
                if (started.stream().anyMatch(other -> other.number() == node.number())) {
                    obstacle = String.valueOf(e.getMessage());
                    return false;
                }
            }
        }
        for (var viewer : views.entrySet()) {
            for (var member : views.entrySet()) {
                JsonNode seen = row(viewer.getValue(), member.getKey());
                // After a quick restart the others may still take the old process for reachable.
                JsonNode incarnation = row(member.getValue(), member.getKey()).path("incarnation");
                if (!seen.path("reachable").asBoolean()
                        || !seen.path("incarnation").equals(incarnation)) {
                    obstacle = viewer.getKey() + " does not see " + member.getKey() + ".";
                    return false;
                }
            }
        }
        List<KarafNode> answering =
                all.stream().filter(node -> views.containsKey(node.name())).toList();
        obstacle = ShardReadiness.obstacle(started, answering, all.size(), ANSWER)
                .or(() -> HttpReadiness.obstacle(started, ANSWER))
                .orElse("");
        return obstacle.isEmpty();
    }

    private static JsonNode row(JsonNode members, String name) {
        return members.valueStream()
                .filter(row -> row.path("name").asText().equals(name))
                .findFirst()
                .orElse(members.path(-1));
    }
}
