package io.belfry.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What {@code bin/cluster status} prints. */
public final class StatusTable {
    private static final String ROW = "%-8s %-8s %-8s %-6s %-6s %s%n";
    private static final Duration ANSWER = Duration.ofSeconds(3);

    private StatusTable() {}

    /** One row for each node. */
    public static String of(List<KarafNode> nodes) {
        var table = new StringBuilder(ROW.formatted("Node", "State", "Pid", "Port", "SSH", "Sees"));
        for (KarafNode node : nodes) {
            Optional<String> pid = node.process().map(process -> Long.toString(process.pid()));
            table.append(ROW.formatted(
                    node.name(),
                    pid.isPresent() ? "running" : "down",
                    pid.orElse("-"),
                    node.port(Port.MEMBER),
                    node.port(Port.SSH),
                    pid.isPresent() ? seenBy(node) : "-"));
        }
        return table.toString();
    }

    private static String seenBy(KarafNode node) {
        try {
            return node.members(ANSWER)
                    .valueStream()
                    .filter(member -> member.path("reachable").asBoolean())
                    .map(member -> member.path("name").asText())
                    .collect(Collectors.joining(" "));
        } catch (ClusterException e) {
            return "(no answer)";
        }
    }
}
