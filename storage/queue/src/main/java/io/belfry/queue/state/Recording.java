package io.belfry.queue.state;

import static java.util.Objects.requireNonNull;

import io.belfry.queue.parts.Content;
import io.belfry.queue.parts.Payload;
import io.belfry.tree.internal.Annex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Turns one commit into records. They are made twice where a topic may reject them, so that none has to be kept. */
record Recording(QueueState state, Annex.Commit commit) {
    /** Appends them all, or none and says why. */
    Optional<String> run() {
        Map<String, Long> needed = new TreeMap<>();
        Map<String, Long> counts = new HashMap<>();
        forEachRecord(topic -> topic.settings().rejects(), (topic, content) -> {
            needed.merge(topic.name(), (long) Payload.storedSize(content), Long::sum);
            counts.merge(topic.name(), 1L, Long::sum);
        });
        for (Map.Entry<String, Long> need : needed.entrySet()) {
            Topic topic = state.require(need.getKey());
            if (topic.refuses(need.getValue())) {
                topic.count(Total.REJECTED, requireNonNull(counts.get(topic.name())));
                return Optional.of("A bucket's changes cannot be recorded. " + Push.fullness(topic));
            }
        }
        forEachRecord(topic -> true, (topic, content) -> {
            try {
                topic.append(content, state.clock());
                state.changed(topic);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return Optional.empty();
    }

    private void forEachRecord(Predicate<Topic> chosen, BiConsumer<Topic, byte[]> to) {
        state.buckets().match(commit, binding -> chosen.test(state.require(binding.topic())), (binding, change) -> {
            Topic topic = state.require(binding.topic());
            to.accept(
                    topic,
                    Content.ofJson(change.record(
                            binding,
                            topic.settings().opaqueData(),
                            state.clock().wall())));
        });
    }
}
