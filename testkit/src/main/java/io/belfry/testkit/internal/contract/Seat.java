package io.belfry.testkit.internal.contract;

import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A member's place on loopback: a base port, with room above it for any provider's offset. */
public record Seat(String name, int port) implements MemberAddress {
    private static final int WIDTH = 10;

    // Below the ports that systems give to outgoing connections, so that a seat stays free while its member is away.
    private static final int FIRST_PORT = 20_000;
    private static final int SEATS = 1_000;

    /**
     * Up to three test JVMs of one build start far apart, since the seat of a member that is away looks vacant to another
     * JVM. The random part is for two builds on one machine.
     */
    private static final AtomicInteger NEXT = new AtomicInteger(Integer.getInteger("belfry.fork", 0) * (SEATS / 3)
            + ThreadLocalRandom.current().nextInt(SEATS / 10));

    /** Finds one whose ports nothing listens on. */
    public static Seat vacant(String name) {
        for (int tried = 0; tried < SEATS; tried++) {
            Seat seat = new Seat(name, FIRST_PORT + Math.floorMod(NEXT.getAndIncrement(), SEATS) * WIDTH);
            if (seat.takenPorts().isEmpty()) {
                return seat;
            }
        }
        throw new IllegalStateException(
                "No " + WIDTH + " loopback ports in a row are free from " + FIRST_PORT + " on.");
    }

    @Override
    public String host() {
        return "127.0.0.1";
    }

    /** As the setting {@code members} lists it. */
    public String entry() {
        return name + "=" + host() + ":" + port;
    }

    public List<Integer> takenPorts() {
        return IntStream.range(port, port + WIDTH).filter(this::isTaken).boxed().toList();
    }

    private boolean isTaken(int candidate) {
        try (ServerSocket socket = new ServerSocket(candidate, 1, InetAddress.getAllByName(host())[0])) {
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
