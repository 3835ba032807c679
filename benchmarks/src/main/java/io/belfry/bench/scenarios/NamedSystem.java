package io.belfry.bench.scenarios;

/** A system under the name that it has in reports. */
public record NamedSystem<S>(String name, Class<? extends S> type, Kind kind, Sidecar sidecar) {
    /** A limit does less than a broker must, and shows what the machine allows. */
    public enum Kind {
        BELFRY,
        PEER,
        LIMIT
    }

    public NamedSystem(String name, Class<? extends S> type) {
        this(name, type, name.startsWith("belfry") ? Kind.BELFRY : Kind.PEER, Sidecar.NONE);
    }

    /** A peer that needs a server. */
    public static <S> NamedSystem<S> beside(String name, Class<? extends S> type, Sidecar sidecar) {
        return new NamedSystem<>(name, type, Kind.PEER, sidecar);
    }

    public static <S> NamedSystem<S> limit(String name, Class<? extends S> type) {
        return new NamedSystem<>(name, type, Kind.LIMIT, Sidecar.NONE);
    }
}
