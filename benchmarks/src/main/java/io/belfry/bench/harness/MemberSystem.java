package io.belfry.bench.harness;

import java.nio.file.Path;
import java.util.List;

/** A whole member of a cluster, with its storage. It needs a public constructor, and lives until the JVM ends. */
public interface MemberSystem {
    /** Returns once what the first member publishes is heard by the second one's listener. */
    BenchPublisher start(int member, List<Integer> ports, Path folder, CountingListener listener);
}
