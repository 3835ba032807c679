package io.belfry.bench.scenarios;

import io.belfry.bench.harness.MeasuredJvm;
import java.time.Duration;
import java.util.List;

/** One thread publishes as fast as it can. The clock stops when the last listener has the last event. */
public final class Flood implements Run {
    public static final String UNIT = "events/s";

    /** Several floods, so that the code for starting and draining is compiled too. */
    private static final int WARM_UP_FLOODS = 4;

    private final String scenario;
    private final String unit;
    private final MeasuredJvm publisher;
    private final MeasuredJvm subscriber;
    private final List<MeasuredJvm> whole;
    private long published;

    /**
     * Makes one.
     *
     * @param whole the JVMs whose allocations are reported: none, if part of the system runs elsewhere
     */
    Flood(String scenario, String unit, MeasuredJvm publisher, MeasuredJvm subscriber, List<MeasuredJvm> whole) {
        this.scenario = scenario;
        this.unit = unit;
        this.publisher = publisher;
        this.subscriber = subscriber;
        this.whole = whole;
    }

    Run warmedUp(Duration length) {
        for (int i = 0; i < WARM_UP_FLOODS; i++) {
            flood(length.dividedBy(WARM_UP_FLOODS));
        }
        return this;
    }

    @Override
    public List<Figure> sample(Duration length) {
        whole.forEach(MeasuredJvm::allocated);
        long start = System.nanoTime();
        long events = flood(length);
        Figure rate = new Figure(scenario, unit, events * 1e9 / (System.nanoTime() - start));
        double bytes = whole.stream().mapToDouble(MeasuredJvm::allocated).sum();
        return whole.isEmpty()
                ? List.of(rate)
                : List.of(rate, new Figure("allocation-" + scenario, "bytes/event", bytes / events));
    }

    private long flood(Duration length) {
        long before = published;
        published = publisher.work(length, "flood", length).get(0).longValue();
        subscriber.ask("await", published);
        return published - before;
    }
}
