package io.belfry.bench.report;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The results. Their names are the catalogue's, and need no escaping. */
public record BenchReport(List<FigureRow> rows) {
    private static final List<String> HEADINGS = List.of("Scenario", "System", "Median", "Unit", "Min", "Max", "Ratio");
    private static final List<Boolean> IS_NUMBER = List.of(false, false, true, false, true, true, false);

    /** Puts the rows that compare next to each other, and the figures on the side last. */
    public BenchReport {
        List<List<String>> order =
                rows.stream().map(BenchReport::panel).distinct().toList();
        rows = rows.stream()
                .sorted(Comparator.comparing((FigureRow row) -> !row.isMain())
                        .thenComparingInt(row -> order.indexOf(panel(row))))
                .toList();
    }

    /** Rows with the same one can be compared. */
    static List<String> panel(FigureRow row) {
        return List.of(row.scenario(), row.unit());
    }

    public String table() {
        List<List<String>> lines = Stream.concat(
                        Stream.of(HEADINGS), rows.stream().map(this::cells))
                .toList();
        String format = IntStream.range(0, HEADINGS.size())
                .mapToObj(column -> (IS_NUMBER.get(column) ? "%" : "%-")
                        + lines.stream()
                                .mapToInt(line -> line.get(column).length())
                                .max()
                                .orElseThrow() + "s")
                .collect(Collectors.joining("  "));
        return lines.stream()
                .map(line -> String.format(Locale.ROOT, format, line.toArray()).stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    public String json() {
        return rows.stream()
                .map(row -> String.format(
                        Locale.ROOT,
                        "  {\"scenario\": \"%s\", \"system\": \"%s\", \"value\": %s, \"unit\": \"%s\"}",
                        row.scenario(),
                        row.system(),
                        FigureRow.figure(row.median()).replace(",", ""),
                        row.unit()))
                .collect(Collectors.joining(",\n", "[\n", "\n]\n"));
    }

    String markdown() {
        List<String> rule =
                IS_NUMBER.stream().map(isNumber -> isNumber ? "---:" : "---").toList();
        return Stream.concat(
                        Stream.of(HEADINGS, rule),
                        rows.stream()
                                .filter(row -> row.isMain() || row.isBelfry())
                                .map(this::cells))
                .map(cells -> "| " + String.join(" | ", cells) + " |\n")
                .collect(Collectors.joining());
    }

    private List<String> cells(FigureRow row) {
        return List.of(
                row.scenario(),
                row.system(),
                FigureRow.figure(row.median()),
                row.unit(),
                FigureRow.figure(row.min()),
                FigureRow.figure(row.max()),
                row.isBelfry() ? ratios(row) : "");
    }

    private String ratios(FigureRow belfry) {
        Stream<String> toOthers = rows.stream()
                .filter(other -> !other.isBelfry()
                        && other.heat().equals(belfry.heat())
                        && panel(other).equals(panel(belfry)))
                .map(other -> ratio(belfry, other, other.system()));
        Stream<String> toItself = rows.stream()
                .filter(own -> belfry.isMain()
                        && own.system().equals(belfry.system())
                        && belfry.heat().baseline().equals(Optional.of(own.scenario())))
                .map(own -> ratio(belfry, own, "its " + own.scenario()));
        return Stream.concat(toOthers, toItself).collect(Collectors.joining(", "));
    }

    private static String ratio(FigureRow of, FigureRow to, String name) {
        return String.format(Locale.ROOT, "%.2f x %s", of.median() / to.median(), name);
    }
}
