package io.belfry.queue.client;

import io.belfry.api.queue.QueueException;
import io.belfry.queue.state.EntryCommands;
import io.belfry.queue.state.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Many markers deleted by one command, where a forged one fails alone. */
final class Trimming {
    /** For each marker: its span's place in the command, or its refusal. */
    private final List<Supplier<CompletableFuture<Boolean>>> outcomes = new ArrayList<>();

    private CompletableFuture<long[]> counts = new CompletableFuture<>();

    private Trimming() {}

    static Trimming start(Log log, String topic, Markers markers, List<String> all) {
        Trimming trimming = new Trimming();
        List<EntryCommands.Span> spans = new ArrayList<>();
        for (String marker : all) {
            try {
                Mark mark = markers.readLeased(topic, marker);
                int place = spans.size();
                spans.add(new EntryCommands.Span(mark, mark.position()));
                trimming.outcomes.add(() -> trimming.counts.thenApply(counts -> counts[place] == 1));
            } catch (QueueException refusal) {
                trimming.outcomes.add(() -> CompletableFuture.failedFuture(refusal));
            }
        }
        if (!spans.isEmpty()) {
            trimming.counts = log.submit(new EntryCommands.Trim(topic, spans));
        }
        return trimming;
    }

    CompletableFuture<Boolean> outcome(int marker) {
        return outcomes.get(marker).get();
    }
}
