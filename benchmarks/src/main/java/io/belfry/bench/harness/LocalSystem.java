package io.belfry.bench.harness;

import java.util.List;

/** A system that carries events within a JVM. It needs a public constructor, and lives until the JVM ends. */
public interface LocalSystem {
    /** Returns once every listener will hear what is published. */
    BenchPublisher start(List<CountingListener> listeners) throws Exception;
}
