package io.belfry.impl.routing;

import io.belfry.model.internal.BrokerEvent;
import java.util.List;
import java.util.function.BiPredicate;

/** Finds the at-least-once events that a handover must send again. */
@FunctionalInterface
public interface StrandedCopies {
    /** Takes a group's unconfirmed events as held, but for those with an open copy at an instance that may keep it. */
    List<HeldCopy> takeStranded(GroupKey group, BiPredicate<GroupInstance, BrokerEvent> keeps);
}
