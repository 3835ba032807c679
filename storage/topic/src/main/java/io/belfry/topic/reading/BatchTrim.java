package io.belfry.topic.reading;

import io.belfry.api.queue.QueueException;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.state.EntryCommands;
import io.belfry.topic.state.EntryMark;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Many markers deleted by one command, where a forged one fails alone. */
public final class BatchTrim {
    /** For each marker: its span's place in the command, or its refusal. */
    private final List<Supplier<CompletableFuture<Boolean>>> outcomes = new ArrayList<>();

    private CompletableFuture<long[]> counts = new CompletableFuture<>();

    private BatchTrim() {}

    public static BatchTrim start(TopicProposer proposer, String topic, Markers markers, List<String> all) {
        BatchTrim trimming = new BatchTrim();
        List<EntryCommands.Span> spans = new ArrayList<>();
        for (String marker : all) {
            try {
                EntryMark mark = markers.readLeased(topic, marker);
                int place = spans.size();
                spans.add(new EntryCommands.Span(mark, mark.position()));
                trimming.outcomes.add(() -> trimming.counts.thenApply(counts -> counts[place] == 1));
            } catch (QueueException refusal) {
                trimming.outcomes.add(() -> CompletableFuture.failedFuture(refusal));
            }
        }
        if (!spans.isEmpty()) {
            trimming.counts = proposer.submit(new EntryCommands.Trim(topic, spans));
        }
        return trimming;
    }

    public CompletableFuture<Boolean> outcome(int marker) {
        return outcomes.get(marker).get();
    }
}
