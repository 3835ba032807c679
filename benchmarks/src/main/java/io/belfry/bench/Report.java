package io.belfry.bench;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The results, as a table and as JSON. */
record Report(List<Series<?>> rows) {
    String table() {
        StringBuilder table = new StringBuilder(line("Scenario", "System", "Median", "Unit", "Min", "Max", "Ratio"));
        for (Series<?> row : rows) {
            table.append(line(
                    row.scenario(),
                    row.system(),
                    figure(row.median()),
                    row.unit(),
                    figure(row.min()),
                    figure(row.max()),
                    row.isPeer() ? "" : ratios(row)));
        }
        return table.toString();
    }

    /** The names are the catalogue's, and need no escaping. */
    String json() {
        return rows.stream()
                .map(row -> String.format(
                        Locale.ROOT,
                        "  {\"scenario\": \"%s\", \"system\": \"%s\", \"value\": %.0f, \"unit\": \"%s\"}",
                        row.scenario(),
                        row.system(),
                        row.median(),
                        row.unit()))
                .collect(Collectors.joining(",\n", "[\n", "\n]\n"));
    }

    static String figure(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    private String ratios(Series<?> belfry) {
        return rows.stream()
                .filter(peer -> peer.isPeer() && peer.scenario().equals(belfry.scenario()))
                .map(peer -> String.format(Locale.ROOT, "%.2f x %s", belfry.median() / peer.median(), peer.system()))
                .collect(Collectors.joining(", "));
    }

    private static String line(Object... cells) {
        return String.format(Locale.ROOT, "%-14s  %-17s  %11s  %-9s  %11s  %11s  %s", cells)
                        .stripTrailing() + "\n";
    }
}
