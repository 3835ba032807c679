package io.belfry.impl.routing;

import org.jspecify.annotations.Nullable;

/** Hears what a group decides about one event, on the thread that asked. */
public interface Choice {
    /** The instance gets the event or, with {@code toRelay}, runs its custom selector on it and forwards. */
    void take(Group group, GroupInstance instance, boolean toRelay);

    /** The instance would have been chosen but is unreachable, and no other can stand in. */
    void miss(Group group, GroupInstance instance, boolean toRelay);

    /** The custom selector of this instance failed, so its group misses the event. */
    void fail(Group group, GroupInstance instance, String cause, @Nullable Throwable thrown);

    /** The filters of so many instances kept the event from them. */
    default void filtered(int instances) {}

    /** Whether the instance may be considered at all. */
    default boolean considers(GroupInstance instance) {
        return true;
    }

    /** Whether this is a real event, which moves a round robin on. */
    default boolean takesTurn() {
        return true;
    }
}
