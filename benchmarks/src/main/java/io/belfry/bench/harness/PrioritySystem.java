package io.belfry.bench.harness;

/** Like an {@link EchoSystem}, with two priorities to one listener. Only urgent events come back. */
public interface PrioritySystem {
    /** A way in for each of two threads. */
    record Lanes(Publisher urgent, Publisher normal) {}

    Lanes startLanes(Ports ports, Tally answers);

    void startUrgentEcho(Ports ports, Tally normal);
}
