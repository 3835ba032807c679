package io.belfry.bench.harness;

import java.nio.file.Path;

/** A queue on disk with one consumer. It needs a public constructor, and lives until the JVM ends. */
public interface QueueSystem {
    /** How many pushes may be unconfirmed, and how many messages the consumer may take at once. */
    int IN_FLIGHT = 1_000;

    /** Returns once the consumer will hear what is published. */
    BenchPublisher start(Path folder, CountingListener consumer) throws Exception;
}
