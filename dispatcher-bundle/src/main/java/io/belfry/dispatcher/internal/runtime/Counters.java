package io.belfry.dispatcher.internal.runtime;

import io.belfry.api.admin.Counter;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** One member's totals. Safe for any thread. */
public final class Counters {
    private final LongAdder[] totals =
            Stream.generate(LongAdder::new).limit(Counter.values().length).toArray(LongAdder[]::new);

    @SuppressWarnings("EnumOrdinal") // An index that never leaves this object.
    private LongAdder totalOf(Counter counter) {
        return totals[counter.ordinal()];
    }

    public void increment(Counter counter) {
        totalOf(counter).increment();
    }

    public void add(Counter counter, long amount) {
        totalOf(counter).add(amount);
    }

    /** A modifiable copy, in the order of the list. Gauges are zero: their owners measure them. */
    public Map<Counter, Long> snapshot() {
        Map<Counter, Long> values = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            values.put(counter, totalOf(counter).sum());
        }
        return values;
    }
}
