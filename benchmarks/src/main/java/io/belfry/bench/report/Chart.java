package io.belfry.bench.report;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import io.belfry.bench.scenarios.Flood;
import io.belfry.bench.scenarios.NamedSystem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** An SVG of bars, with a panel on a scale of its own for each figure in which Belfry has a peer. */
public final class Chart {
    private static final int PANEL_WIDTH = 440;
    private static final int LABEL_WIDTH = 130;
    private static final int BAR_WIDTH = 220;
    private static final int LINE = 20;
    private static final int TOP = 2 * LINE;

    /** In longest bars, so that one stalled sample does not flatten a panel. */
    private static final double MAX_REACH = 1.5;

    private static final Map<NamedSystem.Kind, String> COLOURS = Map.of(
            NamedSystem.Kind.BELFRY, "#1f6feb", NamedSystem.Kind.PEER, "#8c959f", NamedSystem.Kind.LIMIT, "#d8dee4");

    private final StringBuilder shapes = new StringBuilder();

    private Chart() {}

    public static String of(BenchReport report) {
        Chart chart = new Chart();
        List<List<FigureRow>> panels = report.rows().stream()
                .filter(FigureRow::isMain)
                .collect(Collectors.groupingBy(BenchReport::panel, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(panel -> !panel.stream().allMatch(FigureRow::isBelfry))
                .toList();
        int top = TOP;
        for (int first = 0; first < panels.size(); first += 2) {
            List<List<FigureRow>> pair = panels.subList(first, Math.min(first + 2, panels.size()));
            for (int column = 0; column < pair.size(); column++) {
                chart.panel(pair.get(column), column * PANEL_WIDTH, top);
            }
            top += (pair.stream().mapToInt(List::size).max().orElseThrow() + 2) * LINE;
        }
        return String.format(Locale.ROOT, """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" font-family="sans-serif" font-size="12" fill="#1f2328">
            <title>Belfry beside its peers</title>
            <rect width="100%%" height="100%%" fill="#fff"/>
            <text x="10" y="20">Medians of Belfry (blue), its peers (grey) and the limits (pale). A line spans the samples; a dashed one goes on beyond its panel.</text>
            %3$s</svg>
            """, 2 * PANEL_WIDTH, top, chart.shapes);
    }

    private void panel(List<FigureRow> rows, int left, int top) {
        FigureRow first = rows.get(0);
        add(
                "<text x=\"%d\" y=\"%d\"><tspan font-weight=\"bold\">%s</tspan>, %s: %s is better</text>",
                left + 10,
                top + 14,
                first.scenario(),
                first.unit(),
                first.unit().equals(Flood.UNIT) ? "more" : "less");
        double edge = Math.min(
                rows.stream().mapToDouble(FigureRow::max).max().orElseThrow(),
                MAX_REACH * rows.stream().mapToDouble(FigureRow::median).max().orElseThrow());
        double scale = BAR_WIDTH / edge;
        int zero = left + LABEL_WIDTH;
        int y = top;
        for (FigureRow row : rows) {
            y += LINE;
            add("<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>", zero - 6, y + 13, row.system());
            add(
                    "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"14\" fill=\"%s\"/>",
                    zero,
                    y + 2,
                    row.median() * scale,
                    requireNonNull(COLOURS.get(row.namedSystem().kind())));
            double end = zero + Math.min(row.max(), edge) * scale;
            add(
                    "<path d=\"M%.1f %dH%.1f\" stroke=\"#1f2328\"%s/>",
                    zero + row.min() * scale, y + 9, end, row.max() > edge ? " stroke-dasharray=\"3\"" : "");
            add("<text x=\"%.1f\" y=\"%d\">%s</text>", end + 6, y + 13, FigureRow.figure(row.median()));
        }
    }

    @FormatMethod
    private void add(String format, Object... values) {
        shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
