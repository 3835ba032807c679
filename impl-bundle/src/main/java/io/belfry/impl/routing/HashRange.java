package io.belfry.impl.routing;

import java.util.Arrays;
import java.util.stream.LongStream;

/** The keys that rendezvous hashing gives one instance: those for which it beats every rival. Immutable. */
public final class HashRange {
    private final long seed;

    /** Sorted. The instance's own seed may be among them. */
    private final long[] rivals;

    HashRange(long seed, long[] rivals) {
        this.seed = seed;
        this.rivals = rivals;
    }

    public boolean contains(long keyHash) {
        long own = Rendezvous.mix(keyHash + seed);
        for (long rival : rivals) {
            if (Rendezvous.mix(keyHash + rival) > own) {
                return false;
            }
        }
        return true;
    }

    /** Whether it has every key of another range of the same instance. */
    public boolean containsAll(HashRange other) {
        return LongStream.of(rivals).allMatch(rival -> Arrays.binarySearch(other.rivals, rival) >= 0);
    }

    public HashRange intersect(HashRange other) {
        return new HashRange(
                seed,
                LongStream.concat(LongStream.of(rivals), LongStream.of(other.rivals))
                        .distinct()
                        .sorted()
                        .toArray());
    }
}
