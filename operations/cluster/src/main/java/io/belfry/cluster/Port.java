package io.belfry.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Optional;
import java.util.stream.Stream;

/** What a node listens on, as offsets into its ten ports.  */
public enum Port {
    MEMBER(0),
    HAZELCAST(1),
    SHARD(2),
    HTTP(3),
    /** RESTCONF's own server, in OpenDaylight. */
    RESTCONF(4),
    SSH(5),
    AGENT(6),
    RMI_REGISTRY(7),
    RMI_SERVER(8),
    SHUTDOWN(9);

    static final int PER_NODE = 10;

    private final int offset;

    Port(int offset) {
        this.offset = offset;
    }

    int of(int basePort, int node) {
        return basePort + (node - 1) * PER_NODE + offset;
    }

    /** The first of a node's ports that something listens on. */
    static Optional<Integer> firstTaken(int basePort, int node) {
        return Stream.of(values())
                .map(port -> port.of(basePort, node))
                .filter(Port::isTaken)
                .findFirst();
    }

    /** Whether something listens on a loopback port. */
    public static boolean isTaken(int port) {
        try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
