package io.belfry.bench.harness;

import java.nio.file.Path;
import java.util.List;

/** A replicated store of three members. It needs a public constructor, and lives until the JVM ends. */
public interface CommitSystem {
    /**
     * What is asked of it.
     *
     * @param inFlight how many commits may be open at once
     */
    record Load(int inFlight, Kind kind) {}

    /** What each call is. */
    enum Kind {
        /** A commit amid a million nodes, and 10,000 listeners that it does not concern. */
        CROWDED_COMMIT,
        /** An at-least-once event, whose listener commits. */
        LISTENER_COMMIT
    }

    /** Starts a member, and returns once it is ready. The listener hears each commit while this member leads. */
    BenchPublisher start(int member, List<Integer> ports, Path folder, Load load, CountingListener listener);

    boolean leads();
}
