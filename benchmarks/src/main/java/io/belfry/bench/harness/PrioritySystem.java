package io.belfry.bench.harness;

/** Like the caller and echo of a {@link RemoteSystem}, with two priorities to one listener. Only urgent events come back. */
public interface PrioritySystem {
    /** A way in for each of two threads. */
    record Lanes(BenchPublisher urgent, BenchPublisher normal) {}

    Lanes startLanes(BenchPorts ports, CountingListener answers);

    void startUrgentEcho(BenchPorts ports, CountingListener normal);
}
