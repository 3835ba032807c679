package io.belfry.monitor.web.metrics;

import java.util.List;

/**
 * One metric. Each of its series also has the label {@code member}.
 *
 * @param name ends in {@code _total} exactly if it is a counter
 */
record Family(String name, String help, List<String> labels) {
    static Family of(String name, String help, String... labels) {
        return new Family("belfry_" + name, help, List.of(labels));
    }

    boolean isCounter() {
        return name.endsWith("_total");
    }
}
