package io.belfry.testkit.internal.contract;

import io.belfry.spi.MemberAddress;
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

    private static final AtomicInteger NEXT = new AtomicInteger(firstSeat());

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

    /**
     * The seat of a member that is away looks vacant to another JVM. So up to three that know their number in a build
     * start far apart, and any other starts anywhere.
     */
    private static int firstSeat() {
        Integer fork = Integer.getInteger("belfry.fork");
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return fork == null ? random.nextInt(SEATS) : fork * (SEATS / 3) + random.nextInt(SEATS / 10);
    }

    @Override
    public String host() {
        return ServerPorts.HOST;
    }

    /** As the setting {@code members} lists it. */
    public String entry() {
        return name + "=" + host() + ":" + port;
    }

    public List<Integer> takenPorts() {
        return IntStream.range(port, port + WIDTH)
                .filter(ServerPorts::isTaken)
                .boxed()
                .toList();
    }
}
