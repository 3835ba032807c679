package io.belfry.impl.delivery;

import io.belfry.model.internal.EventKey;
import org.jspecify.annotations.Nullable;

/**
 * How an inbox calls an asynchronous listener.
 *
 * @param concurrency how many stages may be open
 * @param orderBy the key whose events must not overlap
 */
public record AsyncOptions(
        int concurrency,
        @Nullable EventKey orderBy,
        @Nullable EventKey latestBy) {
    public static final int DEFAULT_CONCURRENCY = 256;

    private static final int MAX_CONCURRENCY = 65_536;

    public static int checkConcurrency(int stages) {
        if (stages < 1 || stages > MAX_CONCURRENCY) {
            throw new IllegalArgumentException(
                    "A listener can have 1 to " + MAX_CONCURRENCY + " stages open, not " + stages + ".");
        }
        return stages;
    }
}
