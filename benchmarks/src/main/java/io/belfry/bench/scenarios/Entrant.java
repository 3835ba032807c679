package io.belfry.bench.scenarios;

/** A system under the name that it has in reports. */
public record Entrant<S>(String name, Class<? extends S> type) {
    /** Whether it is one of those that Belfry is compared with. */
    public boolean isPeer() {
        return !name.startsWith("belfry");
    }
}
