package io.belfry.bench.harness;

/** A local system with many subscriptions. It needs a public constructor, and lives until the JVM ends. */
public interface CrowdedSystem {
    BenchPublisher publisher();

    void subscribe(CountingListener listener);

    /** Subscribes to the events that have this switch's id. */
    void subscribeToSwitch(String switchId, CountingListener listener);

    /** Subscribes to a type that nobody publishes, and returns what ends the subscription. */
    Runnable subscribeToOther(String type);
}
