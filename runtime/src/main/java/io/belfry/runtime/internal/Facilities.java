package io.belfry.runtime.internal;

/** What every part of one broker shares. */
public record Facilities(Platform platform, Counters counters, RateLimitedLog warnings, MemoryBudget memory) {
    public static Facilities on(Platform platform) {
        return new Facilities(platform, new Counters(), new RateLimitedLog(platform), new MemoryBudget());
    }
}
