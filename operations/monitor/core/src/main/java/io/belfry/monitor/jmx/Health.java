package io.belfry.monitor.jmx;

import io.belfry.model.internal.Words;
import io.belfry.monitor.internal.Monitor;
import java.util.List;

/** Shows the monitor's judgement. */
record Health(Monitor monitor) implements HealthMXBean {
    @Override
    public boolean isHealthy() {
        return getTroubles().isEmpty();
    }

    @Override
    public boolean isReady() {
        return monitor.isReady();
    }

    @Override
    public List<TroubleRow> getTroubles() {
        return monitor.troubles().toCompletableFuture().join().stream()
                .map(each -> new TroubleRow(
                        Words.of(each.kind()), each.subject(), each.member(), each.cause(), each.advice()))
                .toList();
    }
}
