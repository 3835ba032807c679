package io.belfry.monitor.jmx;

import java.util.List;

/** {@code io.belfry:type=Health}: what {@code belfry:health} and the readiness route say. */
public interface HealthMXBean {
    /** One trouble. */
    record TroubleRow(String kind, String subject, String member, String cause, String advice) {}

    boolean isHealthy();

    boolean isReady();

    List<TroubleRow> getTroubles();
}
