package io.belfry.api.data;

import io.belfry.api.Whiteboard;

/**
 * The service properties of a whiteboard {@link DataChangeListener}, besides {@link Whiteboard#GROUP},
 * {@link Whiteboard#POLICY} and {@link Whiteboard#CAPACITY}. A wrong property is logged, and that service is not
 * subscribed.
 */
public final class DataWhiteboard {
    /** {@code config} or {@code operational}. Required. */
    public static final String STORE = "belfry.store";

    /** A {@link PathPattern}. Required. */
    public static final String PATH = "belfry.path";

    /** {@code base}, {@code one} or, by default, {@code subtree}. */
    public static final String SCOPE = "belfry.scope";

    private DataWhiteboard() {}
}
