package io.belfry.bench.harness;

/**
 * A system that carries events from one JVM to another. It needs a public constructor, and lives until the JVM ends.
 * The two ends start at the same time. Once both have returned, the listener hears what is published.
 */
public interface RemoteSystem {
    BenchPublisher startPublisher(BenchPorts ports) throws Exception;

    void startSubscriber(BenchPorts ports, CountingListener listener) throws Exception;

    /** Like a publisher, but it hears its events again, from the echo. */
    BenchPublisher startCaller(BenchPorts ports, CountingListener answers) throws Exception;

    /** Like a subscriber, but it publishes each event back. */
    void startEcho(BenchPorts ports) throws Exception;
}
