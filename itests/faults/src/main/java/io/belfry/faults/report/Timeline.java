package io.belfry.faults.report;

import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.SignalFact;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Draws a history: the faults, and under them the outcome of each node's operations, placed at the time when they ended. */
public final class Timeline {
    private static final int WIDTH = 1200;
    private static final int LEFT = 130;
    private static final int PLOT = WIDTH - LEFT - 20;
    private static final int CELL = 3;
    private static final int ROW = 15;
    private static final int TOP = 100;
    private static final int LANE = 4 * ROW + 14;
    private static final String END = "text-anchor=\"end\"";
    private static final String BOLD = "font-weight=\"bold\"";
    private static final String FAULT = "#fbe3df";
    private static final String LEADS = "#24427a";
    private static final String FOLLOWS = "#c5d1e6";
    private static final String STOPPED = "#222";

    private final History history;
    private final List<String> hosts;
    private final Svg svg = new Svg();
    private final long start;
    private final long end;

    public Timeline(History history, List<String> hosts) {
        this.history = history;
        this.hosts = hosts;
        List<HistoryLine<?>> lines = history.lines();
        end = lines.isEmpty() ? 1 : lines.get(lines.size() - 1).at() + 1;
        start = history.lines(RunFact.Rested.class).stream()
                .mapToLong(HistoryLine::at)
                .min()
                .orElse(end - 1);
    }

    public String draw(String title) {
        int pushes = TOP + hosts.size() * LANE;
        svg.text(10, 22, BOLD + " font-size=\"14\"", title);
        drawFaults();
        for (int i = 0; i < hosts.size(); i++) {
            drawLane(hosts.get(i), TOP + i * LANE);
        }
        Map<Integer, CallOutcome> posted = new TreeMap<>();
        history.lines(QueueFact.Posted.class).forEach(line -> posted.put(cell(line.at()), CallOutcome.SUCCEEDED));
        drawCells("pushes received", pushes, posted);
        svg.text(LEFT - 6, pushes + ROW + 10, END, "all checks passed");
        history.lines(RunFact.Rested.class)
                .forEach(line -> svg.box(x(line.at()) - 1, pushes + ROW, 2, ROW - 3, STOPPED));
        drawAxis(pushes + 2 * ROW + 6);
        drawLegend(pushes + 2 * ROW + 50);
        return svg.finish(WIDTH, pushes + 2 * ROW + 66);
    }

    /** Names take turns among four lines, so that close ones stay apart. */
    private void drawFaults() {
        List<HistoryLine<RunFact.Healed>> cures = history.lines(RunFact.Healed.class);
        int turn = 0;
        for (HistoryLine<RunFact.Struck> struck : history.lines(RunFact.Struck.class)) {
            long healed = cures.stream()
                    .filter(cure -> cure.at() > struck.at()
                            && cure.fact().fault().equals(struck.fact().fault()))
                    .mapToLong(HistoryLine::at)
                    .findFirst()
                    .orElse(end);
            double left = x(struck.at());
            double width = Math.max(2, x(healed) - left);
            for (String host : struck.fact().hosts()) {
                svg.box(left, TOP + hosts.indexOf(host) * LANE - 6.0, width, LANE - 4.0, FAULT);
            }
            int y = 44 + 14 * (turn++ % 4);
            svg.box(left, y + 2.0, width, 2, colourOf(CallOutcome.FAILED));
            svg.text(Math.min(left, WIDTH - 90), y, "", struck.fact().fault());
        }
    }

    private void drawLane(String host, int top) {
        svg.text(10, top + 10, BOLD, host);
        svg.text(LEFT - 6, top + 10, END, "replica");
        long since = start;
        String colour = "";
        for (HistoryLine<?> line : history.lines()) {
            boolean ends = line.fact() instanceof RunFact.Ending ending
                    && ending.host().equals(host);
            if (ends || (line.fact() instanceof RunFact.Standing && line.host().equals(host))) {
                drawSpan(since, line.at(), top, colour);
                since = line.at();
                colour = line.fact() instanceof RunFact.Standing standing ? colourOf(standing) : "";
            }
        }
        drawSpan(since, end, top, colour);
        drawCells("events", top + ROW, outcomes(host, Stream.of(SignalFact.Publish.class)));
        drawCells(
                "commits, reads", top + 2 * ROW, outcomes(host, Stream.of(DataFact.Commit.class, DataFact.Read.class)));
        drawCells(
                "topics",
                top + 3 * ROW,
                outcomes(host, Stream.of(QueueFact.Enqueue.class, QueueFact.Lease.class, QueueFact.Trim.class)));
    }

    /** The worst outcome among the host's operations in each cell of the time axis. */
    private Map<Integer, CallOutcome> outcomes(String host, Stream<Class<? extends Fact.Call>> kinds) {
        Map<Integer, CallOutcome> cells = new TreeMap<>();
        kinds.<Operation<?>>flatMap(kind -> history.operations(kind).values().stream())
                .filter(operation -> operation.start().host().equals(host))
                .forEach(operation -> cells.merge(
                        cell(operation.end() == null ? operation.beganAt() : operation.endedAt()),
                        operation.outcome(),
                        (one, other) -> one.compareTo(other) > 0 ? one : other));
        return cells;
    }

    private void drawCells(String label, int y, Map<Integer, CallOutcome> cells) {
        svg.text(LEFT - 6, y + 10, END, label);
        int first = 0;
        for (int cell = 1; cell <= PLOT / CELL + 1; cell++) {
            CallOutcome outcome = cells.get(first);
            if (outcome != cells.get(cell)) {
                if (outcome != null) {
                    svg.box(LEFT + first * CELL, y, (cell - first) * CELL, ROW - 3, colourOf(outcome));
                }
                first = cell;
            }
        }
    }

    private void drawSpan(long from, long to, int y, String colour) {
        if (!colour.isEmpty()) {
            svg.box(x(from), y, x(to) - x(from), ROW - 3, colour);
        }
    }

    private void drawAxis(int y) {
        svg.box(LEFT, y, PLOT, 1, STOPPED);
        long seconds = (end - start) / 1_000_000_000;
        long step = 15 * (1 + seconds / 200);
        for (long second = 0; second <= seconds; second += step) {
            double x = x(start + second * 1_000_000_000);
            svg.box(x, y, 1, 5, STOPPED);
            svg.text(
                    x,
                    y + 18,
                    "text-anchor=\"middle\"",
                    String.format(Locale.ROOT, "%d:%02d", second / 60, second % 60));
        }
    }

    private void drawLegend(int y) {
        List<List<String>> keys = List.of(
                List.of("struck by a fault", FAULT),
                List.of("leader", LEADS),
                List.of("ready follower", FOLLOWS),
                List.of("replica stopped", STOPPED),
                List.of("succeeded", colourOf(CallOutcome.SUCCEEDED)),
                List.of("failed", colourOf(CallOutcome.FAILED)),
                List.of("unknown", colourOf(CallOutcome.UNKNOWN)));
        for (int i = 0; i < keys.size(); i++) {
            svg.box(LEFT + 130 * i, y - 10, 12, 12, keys.get(i).get(1));
            svg.text(LEFT + 130 * i + 17, y, "", keys.get(i).get(0));
        }
    }

    private static String colourOf(CallOutcome outcome) {
        return switch (outcome) {
            case SUCCEEDED -> "#62b5a0";
            case FAILED -> "#c2372b";
            case UNKNOWN -> "#f0a202";
        };
    }

    private static String colourOf(RunFact.Standing standing) {
        if (!standing.trouble().isEmpty()) {
            return STOPPED;
        }
        if (standing.leads()) {
            return LEADS;
        }
        return standing.ready() ? FOLLOWS : "";
    }

    private int cell(long at) {
        return (int) (x(at) - LEFT) / CELL;
    }

    private double x(long at) {
        return LEFT + PLOT * (double) Math.max(0, at - start) / (end - start);
    }
}
