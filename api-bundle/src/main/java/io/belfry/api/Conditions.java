package io.belfry.api;

/**
 * Belfry's OSGi {@code Condition}, for a component that would rather not start before Belfry is ready.
 *
 * <pre>
 * &#64;Component(property = Conditions.WHEN_READY)
 * public class Inventory { ... }
 * </pre>
 */
public final class Conditions {
    /**
     * The {@code osgi.condition.id} of the condition that is there once this member knows who listens and, if it has storage, its
     * replica has caught up with a leader. It stays through elections and partitions, until the broker or storage stops.
     */
    public static final String READY = "io.belfry.ready";

    /** The property that has Declarative Services activate a component only while that condition is there. */
    public static final String WHEN_READY = "osgi.ds.satisfying.condition.target=(osgi.condition.id=" + READY + ")";

    private Conditions() {}
}
