package io.belfry.runtime.internal;

import io.belfry.api.admin.Counter;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** One member's totals. Safe for any thread. */
public final class Counters {
    private static final int STRIPES = 16;
    private static final int COUNTERS = Counter.values().length;

    /** Striped by thread. A LongAdder separates threads only after they collide, so two cores can keep sharing one cell. */
    private final AtomicLongArray totals = new AtomicLongArray(STRIPES * COUNTERS);

    public void increment(Counter counter) {
        add(counter, 1);
    }

    public void add(Counter counter, long amount) {
        totals.getAndAdd(place((int) Thread.currentThread().getId() & (STRIPES - 1), counter), amount);
    }

    /** A modifiable copy, in the order of the list. Gauges are zero: their owners measure them. */
    public Map<Counter, Long> snapshot() {
        Map<Counter, Long> values = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            long sum = 0;
            for (int stripe = 0; stripe < STRIPES; stripe++) {
                sum += totals.get(place(stripe, counter));
            }
            values.put(counter, sum);
        }
        return values;
    }

    @SuppressWarnings("EnumOrdinal") // An index that never leaves this object.
    private static int place(int stripe, Counter counter) {
        return stripe * COUNTERS + counter.ordinal();
    }
}
