package io.belfry.impl.routing;

import org.jspecify.annotations.Nullable;

/** Hears what a group decides about one event, on the thread that asked. */
public interface Choice {
    /** The instance gets the event or, with {@code toRelay}, runs its custom selector on it and forwards. */
    void take(Group group, GroupInstance instance, boolean toRelay);

    /** Like {@link #take}. No handover passes the owner until it is {@linkplain GroupInstance#leave left}, once the event has its credit. */
    default void takeEntered(Group group, GroupInstance owner) {
        take(group, owner, false);
        owner.leave();
    }

    /** The event goes into its group's queue, on the account of the instance that is likely to get it. */
    default void hold(Group group, GroupInstance likely, GroupQueue queue) {
        take(group, likely, false);
    }

    /** No reachable instance has claimed the event's key, or holds the group's lease. */
    default void unclaimed(Group group, GroupInstance any, OwnerQueue queue) {}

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

    /** Whether the event can wait for the least loaded instance to have room. */
    default boolean mayWait() {
        return false;
    }

    /** Whether it looks for an instance to stand in for the event's owner. */
    default boolean standsIn() {
        return false;
    }
}
