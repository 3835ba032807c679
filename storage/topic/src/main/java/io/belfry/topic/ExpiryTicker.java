package io.belfry.topic;

import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import io.belfry.topic.state.Total;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On the leader: logs a tick when a lease or an entry is due to expire, and warns of entries that were lost. For one thread. */
public final class ExpiryTicker {
    private static final Logger LOG = LoggerFactory.getLogger(ExpiryTicker.class);

    /** The tick interval while entries are leased. Time since the last tick is lost with the leader, which extends leases and retention. */
    private static final long LEASED_TICK_MILLIS = 1000;

    private static final long IDLE_TICK_MILLIS = 10_000;
    private static final long WARNING_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final TopicProposer proposer;
    private final Runnable wake;
    private CompletableFuture<?> tick = CompletableFuture.completedFuture(0);
    private Map<Long, Long> lost = Map.of();
    private long nextWarning;

    public ExpiryTicker(TopicProposer proposer, Runnable wake) {
        this.wake = wake;
        this.proposer = proposer;
        this.nextWarning = proposer.platform().nanoTime();
    }

    public void step() {
        boolean leads = proposer.log().isLeader();
        if (leads && tick.isDone() && proposer.machine().look(this::isTickDue)) {
            tick = proposer.log().proposeIdempotent(new DefinitionCommands.Tick().encode());
            var unused = tick.thenRun(wake);
        }
        if (proposer.platform().nanoTime() - nextWarning >= 0) {
            nextWarning = proposer.platform().nanoTime() + WARNING_NANOS;
            List<String> warnings = proposer.machine().look(this::newLosses);
            if (leads) {
                warnings.forEach(warning -> LOG.warn("{}", warning));
            }
        }
    }

    private boolean isTickDue(TopicsState state) {
        long silence = proposer.machine().millisSinceStamp();
        return state.now() + silence >= state.due()
                || (silence >= LEASED_TICK_MILLIS
                        && state.topics().stream()
                                .map(Topic::consumer)
                                .anyMatch(consumer ->
                                        consumer.leased() > 0 || (silence >= IDLE_TICK_MILLIS && !consumer.isEmpty())));
    }

    private List<String> newLosses(TopicsState state) {
        List<String> warnings = new ArrayList<>();
        Map<Long, Long> now = new HashMap<>();
        for (Topic topic : state.topics()) {
            Map<String, Long> losses = new LinkedHashMap<>(TopicStatus.dropsOf(topic));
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
