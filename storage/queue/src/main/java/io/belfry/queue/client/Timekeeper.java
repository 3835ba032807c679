package io.belfry.queue.client;

import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Topic;
import io.belfry.queue.state.TopicCommands;
import io.belfry.queue.state.Total;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On the leader: logs a tick when a lease or an entry is due to end or records wait, and warns of entries that were lost. For one thread. */
public final class Timekeeper {
    private static final Logger LOG = LoggerFactory.getLogger(Timekeeper.class);

    /** The time since the last stamp is lost with the leader, which lengthens leases and retention by as much. */
    private static final long LEASED_TICK_MILLIS = 1000;

    private static final long IDLE_TICK_MILLIS = 10_000;
    private static final long WARNING_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Log log;
    private final Runnable wake;
    private CompletableFuture<?> tick = CompletableFuture.completedFuture(0);
    private Map<Long, Long> lost = Map.of();
    private long nextWarning = System.nanoTime();

    public Timekeeper(Log log, Runnable wake) {
        this.wake = wake;
        this.log = log;
    }

    public void step() {
        boolean leads = log.shard().isLeader();
        if (leads && tick.isDone() && log.machine().look(this::isTickDue)) {
            tick = log.shard().submitChore(new TopicCommands.Tick().encode());
            var unused = tick.thenRun(wake);
        }
        if (System.nanoTime() - nextWarning >= 0) {
            nextWarning = System.nanoTime() + WARNING_NANOS;
            List<String> warnings = log.machine().look(this::newLosses);
            if (leads) {
                warnings.forEach(warning -> LOG.warn("{}", warning));
            }
        }
    }

    private boolean isTickDue(QueueState state) {
        long silence = log.machine().millisSinceStamp();
        return state.isRecording()
                || state.now() + silence >= state.due()
                || (silence >= LEASED_TICK_MILLIS
                        && state.topics().stream()
                                .map(Topic::fifo)
                                .anyMatch(
                                        fifo -> fifo.leased() > 0 || (silence >= IDLE_TICK_MILLIS && !fifo.isEmpty())));
    }

    private List<String> newLosses(QueueState state) {
        List<String> warnings = new ArrayList<>();
        Map<Long, Long> now = new HashMap<>();
        for (Topic topic : state.topics()) {
            Map<String, Long> losses = new LinkedHashMap<>(Standing.dropsOf(topic));
            losses.put("retention", topic.total(Total.EXPIRED));
            losses.values().removeIf(count -> count == 0);
            long sum = losses.values().stream().mapToLong(Long::longValue).sum();
            now.put(topic.incarnation(), sum);
            if (sum > lost.getOrDefault(topic.incarnation(), 0L)) {
                warnings.add("The topic " + topic.name() + " has lost entries. So far, by reason: " + losses + ".");
            }
        }
        lost = now;
        return warnings;
    }
}
