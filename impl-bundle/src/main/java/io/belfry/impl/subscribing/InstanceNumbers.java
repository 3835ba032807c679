package io.belfry.impl.subscribing;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.routing.GroupKey;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Numbers this member's instances of each group from 0, so that a successor gets the keys of the one that it replaces. Safe for any thread. */
final class InstanceNumbers {
    record Seat(GroupKey group, int number) {}

    private final Map<GroupKey, BitSet> taken = new HashMap<>();

    synchronized Seat take(GroupKey group) {
        BitSet numbers = taken.computeIfAbsent(group, unused -> new BitSet());
        int number = numbers.nextClearBit(0);
        numbers.set(number);
        return new Seat(group, number);
    }

    synchronized void free(Seat seat) {
        BitSet numbers = requireNonNull(taken.get(seat.group()));
        numbers.clear(seat.number());
        if (numbers.isEmpty()) {
            taken.remove(seat.group());
        }
    }
}
