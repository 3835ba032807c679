package io.belfry.api.data;

/**
 * How far below a watched node a listener hears. A node is <em>directly changed</em> if it was created or removed, or
 * differs after a write that was aimed at it or at an ancestor.
 */
public enum DataChangeScope {
    /** The watched node, if it is directly changed. */
    BASE,
    /** The same, and its directly changed children, which also make it updated. */
    ONE,
    /** Every directly changed descendant, and each node on the way to it as updated. */
    SUBTREE
}
