package io.belfry.log.disk;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Properties;
import java.util.UUID;

/**
 * Whose data a folder holds.
 *
 * @param cluster random, made when the shard is founded. It is Raft's group id, so no message crosses between clusters.
 * @param founders the first voters, if this member was one of them: Raft has them on disk only after its first election
 */
public record ReplicaIdentity(UUID cluster, String clusterName, String member, List<String> founders) {
    private static final String VERSION = "1";

    /** Throws an {@link IllegalArgumentException} that says what is wrong. */
    static ReplicaIdentity parse(String text) throws IOException {
        Properties values = new Properties();
        values.load(new StringReader(text));
        if (!VERSION.equals(values.getProperty("format"))) {
            throw new IllegalArgumentException(
                    "its format is " + values.getProperty("format") + ", and this release reads " + VERSION);
        }
        UUID cluster = UUID.fromString(values.getProperty("cluster.id", ""));
        if (cluster.equals(new UUID(0, 0))) {
            throw new IllegalArgumentException("its cluster.id is all zeros");
        }
        String founders = values.getProperty("founders", "");
        return new ReplicaIdentity(
                cluster,
                values.getProperty("cluster.name", ""),
                values.getProperty("member.name", ""),
                founders.isEmpty() ? List.of() : List.of(founders.split(",")));
    }

    /** Names need no escaping. */
    String text() {
        return "format=" + VERSION + "\ncluster.id=" + cluster + "\ncluster.name=" + clusterName + "\nmember.name="
                + member + "\nfounders=" + String.join(",", founders) + "\n";
    }
}
