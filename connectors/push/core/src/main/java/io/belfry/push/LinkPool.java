package io.belfry.push;

import io.belfry.push.endpoint.PushDestination;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** The open links, which topics with equal destinations share. Safe for any thread. */
final class LinkPool {
    private static final Duration KEPT_IDLE = Duration.ofSeconds(60);

    private final Executor closer;
    private final Set<TimedLink> open = new HashSet<>();

    /** The idle links, each with the time when it became idle, oldest first. */
    private final Map<TimedLink, Long> idle = new LinkedHashMap<>();

    LinkPool(Executor closer) {
        this.closer = closer;
    }

    /** Reuses or creates a link. Links and running turns have one limit, so at that limit some link is idle or closing and makes room. */
    TimedLink take(PushDestination destination) {
        TimedLink line = null;
        TimedLink displaced = null;
        synchronized (this) {
            for (TimedLink candidate : idle.keySet()) {
                line = candidate.destination().equals(destination) ? candidate : line;
            }
            if (line != null) {
                idle.remove(line);
                return line;
            }
            if (open.size() >= PushQuotas.TURNS && !idle.isEmpty()) {
                displaced = idle.keySet().iterator().next();
                idle.remove(displaced);
            }
            line = new TimedLink(destination);
            open.add(line);
        }
        if (displaced != null) {
            // A graceful close would make this topic wait for another topic's endpoint.
            displaced.cut();
            close(displaced);
        }
        return line;
    }

    void giveBack(TimedLink line) {
        synchronized (this) {
            if (!line.isCut()) {
                idle.put(line, System.nanoTime());
                return;
            }
        }
        close(line);
    }

    /** Cuts the links whose time is up, and closes those that have been idle for long or that no topic needs. */
    synchronized void sweep(long now, Predicate<PushDestination> needed) {
        open.forEach(line -> line.cutIfLate(now));
        List<TimedLink> spare = new ArrayList<>();
        idle.forEach((line, since) -> {
            if (now - since > KEPT_IDLE.toNanos() || !needed.test(line.destination())) {
                spare.add(line);
            }
        });
        for (TimedLink line : spare) {
            idle.remove(line);
            closer.execute(() -> close(line));
        }
    }

    synchronized boolean any(Predicate<PushDestination> which) {
        return open.stream().map(TimedLink::destination).anyMatch(which);
    }

    private void close(TimedLink line) {
        try {
            line.close();
        } finally {
            synchronized (this) {
                open.remove(line);
            }
        }
    }
}
