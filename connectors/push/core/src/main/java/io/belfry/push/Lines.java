package io.belfry.push;

import io.belfry.push.endpoint.Destination;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** The open lines, which topics with equal destinations share. Safe for any thread. */
final class Lines {
    private static final Duration KEPT_IDLE = Duration.ofSeconds(60);

    private final Executor closer;
    private final Set<Line> open = new HashSet<>();

    /** Each with the time since when, the longest idle first. */
    private final Map<Line, Long> idle = new LinkedHashMap<>();

    Lines(Executor closer) {
        this.closer = closer;
    }

    /** There are no more lines than turns at once, so at the limit one is idle or closing, and can make room. */
    Line take(Destination destination) {
        Line line = null;
        Line displaced = null;
        synchronized (this) {
            for (Line candidate : idle.keySet()) {
                line = candidate.destination().equals(destination) ? candidate : line;
            }
            if (line != null) {
                idle.remove(line);
                return line;
            }
            if (open.size() >= Shares.TURNS && !idle.isEmpty()) {
                displaced = idle.keySet().iterator().next();
                idle.remove(displaced);
            }
            line = new Line(destination);
            open.add(line);
        }
        if (displaced != null) {
            // A farewell would make this topic wait for another's endpoint.
            displaced.cut();
            close(displaced);
        }
        return line;
    }

    void giveBack(Line line) {
        synchronized (this) {
            if (!line.isCut()) {
                idle.put(line, System.nanoTime());
                return;
            }
        }
        close(line);
    }

    /** Cuts the lines whose time is up, and closes those that have been idle for long or that no topic needs. */
    synchronized void sweep(long now, Predicate<Destination> needed) {
        open.forEach(line -> line.cutIfLate(now));
        List<Line> spare = new ArrayList<>();
        idle.forEach((line, since) -> {
            if (now - since > KEPT_IDLE.toNanos() || !needed.test(line.destination())) {
                spare.add(line);
            }
        });
        for (Line line : spare) {
            idle.remove(line);
            closer.execute(() -> close(line));
        }
    }

    synchronized boolean any(Predicate<Destination> which) {
        return open.stream().map(Line::destination).anyMatch(which);
    }

    private void close(Line line) {
        try {
            line.close();
        } finally {
            synchronized (this) {
                open.remove(line);
            }
        }
    }
}
