package io.belfry.topic.replica;

import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicsState;
import io.belfry.topic.state.Total;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On the leader: logs a tick when a lease or an entry is due to expire, and warns of entries that were lost. For one thread. */
final class ExpiryTicker {
    private static final Logger LOG = LoggerFactory.getLogger(ExpiryTicker.class);

    /** The tick interval while entries are leased. Time since the last tick is lost with the leader, which extends leases and retention. */
    private static final long LEASED_TICK_MILLIS = 1000;

    private static final long IDLE_TICK_MILLIS = 10_000;
    private static final long WARNING_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final TopicProposer proposer;
    private final Runnable wake;
    private CompletableFuture<?> tick = CompletableFuture.completedFuture(0);
    private Map<String, Long> lost = Map.of();
    private long nextWarning;

    ExpiryTicker(TopicProposer proposer, Runnable wake) {
        this.wake = wake;
        this.proposer = proposer;
        this.nextWarning = proposer.platform().nanoTime();
    }

    /** Returns whether a tick may soon be due. */
    boolean step() {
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
        return leads
                && proposer.machine()
                        .look(state ->
                                state.indexes().receiving().stream().anyMatch(consumer -> consumer.hidden() > 0));
    }

    private boolean isTickDue(TopicsState state) {
        long silence = proposer.machine().millisSinceStamp();
        return state.now() + silence >= state.due()
                || (silence >= LEASED_TICK_MILLIS
                        && state.indexes().receiving().stream().anyMatch(consumer -> consumer.hidden() > 0))
                || (silence >= IDLE_TICK_MILLIS && state.topics().stream().anyMatch(topic -> topic.bytes() > 0));
    }

    private List<String> newLosses(TopicsState state) {
        List<String> warnings = new ArrayList<>();
        Map<String, Long> now = new HashMap<>();
        for (Topic topic : state.topics()) {
            if (topic.consumers().isEmpty()) {
                noteLosses("topic " + topic.name(), topic::total, now).ifPresent(warnings::add);
            }
            for (TopicConsumer consumer : topic.consumers()) {
                noteLosses((consumer.isDefault() ? "topic " : "consumer ") + consumer.name(), consumer::total, now)
                        .ifPresent(warnings::add);
            }
        }
        lost = now;
        return warnings;
    }

    private Optional<String> noteLosses(String subject, ToLongFunction<Total> totals, Map<String, Long> sums) {
        Map<String, Long> losses = new LinkedHashMap<>(ConsumerStatus.dropsOf(totals));
        losses.put("retention", totals.applyAsLong(Total.EXPIRED));
        losses.values().removeIf(count -> count == 0);
        long sum = losses.values().stream().mapToLong(Long::longValue).sum();
        sums.put(subject, sum);
        return sum == 0 || sum == lost.getOrDefault(subject, 0L)
                ? Optional.empty()
                : Optional.of("The " + subject + " has lost entries. So far, by reason: " + losses + ".");
    }
}
