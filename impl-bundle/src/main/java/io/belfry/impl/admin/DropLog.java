package io.belfry.impl.admin;

import io.belfry.api.admin.Counter;
import io.belfry.runtime.internal.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one line for what was dropped since the last, so that no loss goes unlogged and none floods the log. */
public final class DropLog {
    private static final Logger LOG = LoggerFactory.getLogger(DropLog.class);

    private final Counters counters;
    private Map<Counter, Long> logged;

    public DropLog(Counters counters) {
        this.counters = counters;
        this.logged = counters.snapshot();
    }

    public synchronized void write() {
        Map<Counter, Long> now = counters.snapshot();
        List<String> news = new ArrayList<>();
        now.forEach((counter, total) -> {
            long more = total - logged.getOrDefault(counter, 0L);
            if (counter.isDrop() && counter != Counter.DROPPED_SUPERSEDED && more > 0) {
                news.add(more + " " + counter.word());
            }
        });
        logged = now;
        if (!news.isEmpty()) {
            LOG.warn("Events were dropped: {}. belfry:subscriptions shows whose.", String.join(", ", news));
        }
    }
}
