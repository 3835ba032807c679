package io.belfry.dispatcher.internal.runtime;

/** What every part of one broker shares. */
public record Facilities(Platform platform, Counters counters, Complaints complaints, MemoryBudget memory) {
    public static Facilities on(Platform platform) {
        return new Facilities(platform, new Counters(), new Complaints(platform), new MemoryBudget());
    }
}
