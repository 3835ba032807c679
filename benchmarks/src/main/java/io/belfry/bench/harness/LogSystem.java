package io.belfry.bench.harness;

import java.nio.file.Path;
import java.time.Duration;

/** Topics with consumers, keys and replay. It needs a public constructor, and lives until the JVM ends. */
public interface LogSystem {
    void start(Path folder);

    /** Pushes single messages for a time to a new topic with so many consumers, and returns how many a second. */
    double append(int consumers, Duration length);

    /** Makes a topic with so many entries, to seek in. */
    void fill(int entries);

    /** The mean milliseconds of a seek to a time in a topic of that size, with the first receive after it. */
    double seek(int entries, Duration length);

    /**
     * Adds so many entries to a topic's backlog, and returns the live heap in bytes.
     *
     * @param stuck whether every second one has a key that a reader holds, and the others are consumed
     */
    long grow(boolean stuck, int entries);
}
