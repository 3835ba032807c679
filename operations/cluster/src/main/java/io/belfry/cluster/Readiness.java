package io.belfry.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Decides when nodes that were started are one cluster with the others that run. */
final class Readiness {
    private static final Duration STALL = Duration.ofMinutes(3);
    private static final Duration ANSWER = Duration.ofSeconds(5);

    private final List<KarafNode> started;
    private final List<KarafNode> all;
    private final Site site;
    private String obstacle = "";

    private Readiness(List<KarafNode> started, List<KarafNode> all, Site site) {
        this.site = site;
        this.started = started;
        this.all = all;
    }

    /**
     * Returns once the started nodes, and every other node that answers, all see each other, the shard is ready and HTTP answers.
     * It waits for as long as they make progress, however slow the machine is.
     */
    static void await(List<KarafNode> started, List<KarafNode> all, Site site) {
        var readiness = new Readiness(started, all, site);
        var progress = new StartProgress(started.stream().map(KarafNode::log).toList());
        var reached = new AtomicBoolean();
        while (!reached.get()) {
            boolean moves = Polling.holdsWithin(STALL, () -> {
                reached.set(readiness.isReached());
                return reached.get() || progress.hasAdvanced(readiness.obstacle);
            });
            if (!moves) {
                throw new ClusterException("The nodes are not one cluster, and have made no progress for "
                        + STALL.toMinutes() + " minutes: " + readiness.obstacle + "\nSee "
                        + started.get(0).log() + " and the other nodes' logs.");
            }
        }
    }

    private boolean isReached() {
        for (KarafNode node : started) {
            if (!node.isRunning()) {
                throw new ClusterException(node.name() + " ended while starting. See "
                        + node.folder().resolve("console.log") + " and " + node.log());
            }
        }
        Optional<String> ofSite =
                started.stream().flatMap(node -> site.obstacle(node).stream()).findFirst();
        if (ofSite.isPresent() || !site.bootsBelfry(started.get(0))) {
            obstacle = ofSite.orElse("");
            return ofSite.isEmpty();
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
                .or(this::httpObstacle)
                .orElse("");
        return obstacle.isEmpty();
    }

    private Optional<String> httpObstacle() {
        return started.stream()
                .filter(node -> node.wasMadeWithHttp() && lacksRoutes(node))
                .findFirst()
                .map(node -> node.name() + " does not answer at " + node.http().endpoint() + ".");
    }

    /** A route refuses a request without credentials only once it is up, and answers 503 or 404 before. */
    private static boolean lacksRoutes(KarafNode node) {
        boolean servesClients = status(node, "/any?notification") == HttpURLConnection.HTTP_FORBIDDEN
                && status(node, "/belfry/events") == HttpURLConnection.HTTP_UNAUTHORIZED;
        return (!servesClients && node.mayHave("belfry-http ", ANSWER))
                || (status(node, HttpAccess.STATUS_PAGE) != HttpURLConnection.HTTP_UNAUTHORIZED
                        && node.mayHave("belfry-monitor ", ANSWER));
    }

    private static int status(KarafNode node, String path) {
        try {
            var call = (HttpURLConnection)
                    node.http().endpoint().resolve(path).toURL().openConnection(Proxy.NO_PROXY);
            try {
                call.setConnectTimeout((int) ANSWER.toMillis());
                call.setReadTimeout((int) ANSWER.toMillis());
                return call.getResponseCode();
            } finally {
                call.disconnect();
            }
        } catch (IOException e) {
            return 0;
        }
    }

    private static JsonNode row(JsonNode members, String name) {
        return members.valueStream()
                .filter(row -> row.path("name").asText().equals(name))
                .findFirst()
                .orElse(members.path(-1));
    }
}
