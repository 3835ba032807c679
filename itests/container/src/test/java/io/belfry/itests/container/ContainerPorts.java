package io.belfry.itests.container;

import static org.junit.Assume.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** This JVM's ports. */
final class ContainerPorts {
    private static final Path SELF = Path.of("/proc/self");
    private static final String LISTEN = "0A";

    private ContainerPorts() {}

    static ServerSocket take() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    static int free() throws IOException {
        try (ServerSocket socket = take()) {
            return socket.getLocalPort();
        }
    }

    /** Where this JVM listens, as Linux tells it. Elsewhere, the test is skipped. */
    static Set<InetSocketAddress> listening() throws IOException {
        assumeTrue(Files.exists(SELF.resolve("net/tcp")));
        Set<String> descriptors = new HashSet<>();
        for (var descriptor : SELF.resolve("fd").toFile().listFiles()) {
            try {
                descriptors.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (IOException closedMeanwhile) {
                // Then it no longer listens.
            }
        }
        Set<InetSocketAddress> addresses = new HashSet<>();
        for (Path table : List.of(SELF.resolve("net/tcp"), SELF.resolve("net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] cells = line.strip().split("\\s+", -1);
                if (cells[3].equals(LISTEN) && descriptors.contains("socket:[" + cells[9] + "]")) {
                    addresses.add(addressOf(cells[1]));
                }
            }
        }
        return addresses;
    }

    private static InetSocketAddress addressOf(String hex) throws IOException {
        int colon = hex.indexOf(':');
        var bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int i = 0; i < colon; i += 8) {
            bytes.putInt(HexFormat.fromHexDigits(hex, i, i + 8));
        }
        return new InetSocketAddress(
                InetAddress.getByAddress(bytes.array()), Integer.parseInt(hex.substring(colon + 1), 16));
    }
}
