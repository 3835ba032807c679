package io.belfry.bench.report;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import io.belfry.bench.scenarios.Entrant;
import io.belfry.bench.scenarios.Flood;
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

    private static final Map<Entrant.Kind, String> COLOURS =
            Map.of(Entrant.Kind.BELFRY, "#1f6feb", Entrant.Kind.PEER, "#8c959f", Entrant.Kind.LIMIT, "#d8dee4");

    private final StringBuilder shapes = new StringBuilder();

    private Chart() {}

    public static String of(Report report) {
        Chart chart = new Chart();
        List<List<Row>> panels = report.rows().stream()
                .filter(Row::isMain)
                .collect(Collectors.groupingBy(Report::panel, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(panel -> !panel.stream().allMatch(Row::isBelfry))
                .toList();
        int top = TOP;
        for (int first = 0; first < panels.size(); first += 2) {
            List<List<Row>> pair = panels.subList(first, Math.min(first + 2, panels.size()));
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

    private void panel(List<Row> rows, int left, int top) {
        Row first = rows.get(0);
        add(
                "<text x=\"%d\" y=\"%d\"><tspan font-weight=\"bold\">%s</tspan>, %s: %s is better</text>",
                left + 10,
                top + 14,
                first.scenario(),
                first.unit(),
                first.unit().equals(Flood.UNIT) ? "more" : "less");
        double edge = Math.min(
                rows.stream().mapToDouble(Row::max).max().orElseThrow(),
                MAX_REACH * rows.stream().mapToDouble(Row::median).max().orElseThrow());
        double scale = BAR_WIDTH / edge;
        int zero = left + LABEL_WIDTH;
        int y = top;
        for (Row row : rows) {
            y += LINE;
            add("<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>", zero - 6, y + 13, row.system());
            add(
                    "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"14\" fill=\"%s\"/>",
                    zero,
                    y + 2,
                    row.median() * scale,
                    requireNonNull(COLOURS.get(row.entrant().kind())));
            double end = zero + Math.min(row.max(), edge) * scale;
            add(
                    "<path d=\"M%.1f %dH%.1f\" stroke=\"#1f2328\"%s/>",
                    zero + row.min() * scale, y + 9, end, row.max() > edge ? " stroke-dasharray=\"3\"" : "");
            add("<text x=\"%.1f\" y=\"%d\">%s</text>", end + 6, y + 13, Row.figure(row.median()));
        }
    }

    @FormatMethod
    private void add(String format, Object... values) {
        shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
