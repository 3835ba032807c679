package io.belfry.cluster;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Properties;

/**
 * What {@code up} decided, kept in the cluster's folder for the commands that follow.
 *
 * @param id marks the command lines of this cluster's processes
 * @param secret the secret of the AWS access key, or empty in a cluster that was made without HTTP
 */
record ClusterLayout(int nodes, int basePort, String id, String password, String secret) {
    static final String KEY_ID = "belfry-cluster";
    static final String FILE = "belfry-cluster.properties";

    static ClusterLayout make(int nodes, int basePort) {
        return new ClusterLayout(nodes, basePort, randomHex(8), randomHex(24), randomHex(20));
    }

    static Optional<ClusterLayout> read(Path folder) {
        Path file = folder.resolve(FILE);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        var values = new Properties();
        try (Reader in = Files.newBufferedReader(file)) {
            values.load(in);
            return Optional.of(new ClusterLayout(
                    Integer.parseInt(values.getProperty("nodes", "")),
                    Integer.parseInt(values.getProperty("base.port", "")),
                    values.getProperty("id", ""),
                    values.getProperty("password", ""),
                    values.getProperty("secret", "")));
        } catch (IOException | IllegalArgumentException e) {
            throw new ClusterException(file + " cannot be read (" + e + "). Mend it, or use another folder.", e);
        }
    }

    void write(Path folder) throws IOException {
        Folders.writePrivate(
                folder.resolve(FILE),
                "nodes=" + nodes + "\nbase.port=" + basePort + "\nid=" + id + "\npassword=" + password + "\nsecret="
                        + secret + "\n");
    }

    private static String randomHex(int bytes) {
        byte[] random = new byte[bytes];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }
}
