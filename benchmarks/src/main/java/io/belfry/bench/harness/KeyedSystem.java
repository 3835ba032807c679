package io.belfry.bench.harness;

import java.util.List;
import java.util.function.Consumer;

/** A system that gives each key's events to one of several listeners within a JVM. It needs a public constructor. */
public interface KeyedSystem {
    /** Returns once each of the keys has its listener. */
    BenchPublisher start(List<String> keys, List<Consumer<PortStats>> listeners);

    /** Has one more key claimed, runs {@code whenDone}, and releases the key again. */
    default void claim(String key, Runnable whenDone) {
        throw new UnsupportedOperationException("Its keys are not claimed.");
    }
}
