package io.belfry.bench.harness;

import java.nio.file.Path;

/** A server that speaks SQS. It needs a public constructor, and lives until the JVM ends. */
public interface SqsSystem {
    /** The id of the key that clients sign with. */
    String KEY_ID = "BENCH";

    /** Returns once it answers on this port of {@link BenchPorts#HOST}. */
    void serve(int port, Path folder, String secret) throws Exception;
}
