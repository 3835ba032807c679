package io.belfry.bench.harness;

import java.nio.file.Path;
import java.util.List;

/** A member that several users share. It needs a public constructor, and lives until the JVM ends. */
public interface SharedSystem {
    void start(Path folder);

    /** Starts as one of several members, and returns once it is ready. */
    void start(int member, List<Integer> ports, Path folder);

    /** Makes one small commit, and returns once it is acknowledged. */
    void commit();

    /** Binds so many topics to one type, and returns what publishes a burst and waits until all have it. */
    Runnable prepareBurst(int topics, int events);

    /** Fills a bound bucket, and returns what deletes it and waits until its topic has every record. */
    Runnable prepareDeletion(int objects);

    /** Fills a topic, and returns what drains it. */
    Runnable prepareDrain(int megabytes);

    /** Registers so many instances in one new group, and returns what closes them. */
    Runnable join(int instances, boolean byKey);
}
