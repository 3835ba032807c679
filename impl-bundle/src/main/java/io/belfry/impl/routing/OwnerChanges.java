package io.belfry.impl.routing;

import io.belfry.model.internal.BrokerEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The changes of a group's owners that are not settled yet, as publishers see them. Each change has a number, and a
 * later one a higher. Immutable.
 *
 * @param base the ownership as of the change {@code settled}
 * @param steps the later changes of the instances, oldest first. Changes of claims need none, since a claim has its number.
 * @param current differs from the last step's until the change has been given a number
 * @param paused the instances that get nothing until they have finished this member's events of the keys that move
 */
record OwnerChanges(
        long settled, long latest, Ownership base, List<Step> steps, Ownership current, Set<GroupInstance> paused) {
    private static final int MAX_STEPS = 8;

    /** A change of the instances or, once there are too many, all from {@code first} to {@code last} as one. */
    record Step(long first, long last, Ownership ownership) {}

    static OwnerChanges startingFrom(Ownership none) {
        return new OwnerChanges(0, 0, none, List.of(), none, Set.of());
    }

    /** The ownership of the last change that has a number. */
    Ownership numbered() {
        return steps.isEmpty() ? base : steps.get(steps.size() - 1).ownership;
    }

    boolean isSettled() {
        return settled == latest && base.equals(current);
    }

    /** Whether an event may go to its present owner, or be treated as having none, without waiting. */
    boolean lets(BrokerEvent event, @Nullable GroupInstance owner, ClaimTable claims) {
        return isSettled() || ((owner == null || !paused.contains(owner)) && keeps(event, owner, claims));
    }

    /** Whether an event has had this owner, or none, throughout the unsettled changes. */
    boolean keeps(BrokerEvent event, @Nullable GroupInstance owner, ClaimTable claims) {
        if (!numbered().equals(current)) {
            return false;
        }
        ClaimTable.Claim claim = current.policy().followsClaims()
                ? claims.winnerOf(current.policy().claimKey(event))
                : null;
        if (claim != null && claim.change() > settled) {
            return false;
        }
        for (Step step : steps) {
            if (step.first != step.last || !Objects.equals(step.ownership.ownerOf(event), owner)) {
                return false;
            }
        }
        return Objects.equals(base.ownerOf(event), owner);
    }

    /** The last change up to a number whose ownership is known. */
    long stopAtOrBefore(long change) {
        return steps.stream()
                .filter(step -> step.first <= change && change < step.last)
                .mapToLong(step -> step.first - 1)
                .findAny()
                .orElse(change);
    }

    /** The ownership as of one change, and each later one up to another. */
    List<Ownership> between(long from, long to) {
        List<Ownership> found = new ArrayList<>(List.of(base));
        for (Step step : steps) {
            if (step.last <= from) {
                found.set(0, step.ownership);
            } else if (step.first <= to) {
                found.add(step.ownership);
            }
        }
        return found;
    }

    OwnerChanges withCurrent(Ownership next) {
        return new OwnerChanges(settled, latest, base, steps, next, paused);
    }

    OwnerChanges withPaused(Set<GroupInstance> instances) {
        return new OwnerChanges(settled, latest, base, steps, current, Set.copyOf(instances));
    }

    OwnerChanges withClaim(long change) {
        return new OwnerChanges(settled, change, base, steps, current, paused);
    }

    /** Gives the present ownership its number. */
    OwnerChanges withStep(long change) {
        List<Step> longer = new ArrayList<>(steps);
        long first = longer.size() < MAX_STEPS ? change : longer.remove(MAX_STEPS - 1).first;
        longer.add(new Step(first, change, current));
        return new OwnerChanges(settled, change, base, List.copyOf(longer), current, paused);
    }

    OwnerChanges settledUpTo(long change) {
        return new OwnerChanges(
                change,
                latest,
                between(change, change).get(0),
                steps.stream().filter(step -> step.last > change).toList(),
                current,
                paused);
    }
}
