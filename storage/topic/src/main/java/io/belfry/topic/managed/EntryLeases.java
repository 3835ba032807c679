package io.belfry.topic.managed;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.TopicService;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.topic.routing.Markers;
import io.belfry.topic.routing.PushQueue;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.state.TopicConsumer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** What a managed consumer asks of its topic, and the memory that the entries in its hands take. */
record EntryLeases(TopicService topics, TopicRouter router, PushQueue pushes, MemoryAccount memory, String topic) {
    /** Time to extend it, whatever the topic says. */
    private static final Duration SHORTEST = Duration.ofSeconds(3);

    private static final Duration USUAL = Duration.ofSeconds(30);
    private static final ListOptions WAITING = ListOptions.defaults().withWaitTime(Duration.ofSeconds(20));
    private static final int ENTRY_BYTES = 512;

    /** The topic's visibility timeout, which is how long an entry waits after its consumer's member has died. */
    Duration term() {
        return router.proposer().machine().look(state -> {
            TopicConsumer known = state.findConsumer(topic);
            return known == null
                    ? USUAL
                    : Duration.ofMillis(
                            Math.max(SHORTEST.toMillis(), known.settings().visibilityMillis()));
        });
    }

    /** Whether its consumer may be one that this member is declaring. */
    boolean isAboutToCome() {
        return pushes.isHeld() && router.proposer().machine().look(state -> state.findConsumer(topic) == null);
    }

    /** How many of so many entries memory allows for. One consumer's hoard does not stop another that holds nothing. */
    int affordable(int wanted, boolean holdsNone) {
        if (memory.held() < memory.narrow(memory.budget() / 8)) {
            return wanted;
        }
        return holdsNone && memory.free() > 0 ? Math.min(1, wanted) : 0;
    }

    CompletableFuture<List<Entry>> take(int max, Duration term) {
        return topics.list(topic, max, WAITING.withVisibilityTimeout(term)).toCompletableFuture();
    }

    CompletableFuture<?> hide(Entry entry, Duration time) {
        return topics.changeVisibility(topic, entry.marker(), time).toCompletableFuture();
    }

    /** As if it had not been received. */
    CompletableFuture<?> undo(Entry entry) {
        return router.onConsumer(topic, routed -> {
            Markers.Signed signed = routed.markers().readLeased(topic, entry.marker());
            return router.giveBack(routed.shardOf(signed), topic, signed.mark());
        });
    }

    List<CompletionStage<Boolean>> delete(List<Entry> entries) {
        return topics.trimEach(topic, entries.stream().map(Entry::marker).toList());
    }

    /** The body counts as text and once more as a record. */
    static long weightOf(Entry entry) {
        long bytes = ENTRY_BYTES + 4L * entry.message().body().length();
        for (MessageAttribute attribute : entry.message().attributes().values()) {
            bytes += attribute
                    .text()
                    .map(text -> 2 * text.length())
                    .orElseGet(() -> attribute.bytes().orElseThrow().length);
        }
        return bytes;
    }
}
