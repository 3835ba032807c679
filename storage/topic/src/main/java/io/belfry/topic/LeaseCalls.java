package io.belfry.topic;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.reading.LongPolls;
import io.belfry.topic.reading.Markers;
import io.belfry.topic.state.EntryCommands;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.TopicCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** The calls that lease a consumer's entries, and that end those leases. */
record LeaseCalls(TopicProposer proposer, EntryReader reader, LongPolls polls) {
    private static final String VISIBILITY = "A visibility timeout";

    CompletionStage<List<Entry>> list(String consumer, int max, ListOptions options) {
        CompletableFuture<List<Entry>> result = new CompletableFuture<>();
        var unused = TopicProposer.attempt(() -> {
                    TopicChecks.topic(consumer);
                    TopicChecks.count("entries", max);
                    long wait = TopicChecks.millis("A wait", options.waitTime(), TopicChecks.MAX_WAIT);
                    long visibility = options.visibilityTimeout()
                            .map(time -> TopicChecks.millis(VISIBILITY, time, TopicChecks.MAX_VISIBILITY))
                            .orElse(-1L);
                    return options.startMarker()
                            .map(marker -> markers(consumer).thenApply(markers -> markers.read(consumer, marker)))
                            .orElseGet(() -> CompletableFuture.completedFuture(EntryMark.START))
                            .thenAccept(
                                    start -> polls.start(new Receive(consumer, max, start, visibility), wait, result));
                })
                .whenComplete(
                        (started, failure) -> Optional.ofNullable(failure).ifPresent(result::completeExceptionally));
        return result;
    }

    CompletionStage<Integer> trim(String consumer, String startMarker, String endMarker) {
        return TopicProposer.attempt(() -> markers(consumer).thenCompose(markers -> {
            EntryMark start = markers.readLeased(consumer, startMarker);
            EntryMark end = markers.readLeased(consumer, endMarker);
            if (start.incarnation() != end.incarnation()
                    || start.receive() != end.receive()
                    || start.position() > end.position()) {
                throw new QueueException(
                        Reason.INVALID_MARKER,
                        "Both ends of a range must come from one receive, in order. Nothing was deleted.");
            }
            return proposer.submit(
                            new EntryCommands.Trim(consumer, List.of(new EntryCommands.Span(start, end.position()))))
                    .thenApply(counts -> (int) counts[0]);
        }));
    }

    List<CompletionStage<Boolean>> trimEach(String consumer, List<String> markers) {
        List<String> all = List.copyOf(markers);
        var trimming = TopicProposer.attempt(() -> {
            TopicChecks.count("markers", all.size());
            return markers(consumer).thenApply(known -> trimTogether(consumer, known, all));
        });
        return IntStream.range(0, all.size())
                .<CompletionStage<Boolean>>mapToObj(
                        i -> TopicProposer.attempt(() -> trimming.thenCompose(outcomes -> outcomes.get(i))))
                .toList();
    }

    CompletionStage<Void> changeVisibility(String consumer, String marker, Duration timeout) {
        return TopicProposer.attempt(() -> {
            long millis = TopicChecks.millis(VISIBILITY, timeout, TopicChecks.MAX_VISIBILITY);
            return markers(consumer)
                    .thenCompose(markers -> proposer.submit(
                            new EntryCommands.Extend(consumer, markers.readLeased(consumer, marker), millis)))
                    .thenAccept(nothing -> {});
        });
    }

    /** Deletes many markers by one command, where a forged one fails alone. */
    private List<CompletableFuture<Boolean>> trimTogether(String consumer, Markers signer, List<String> markers) {
        List<EntryCommands.Span> spans = new ArrayList<>();
        List<CompletableFuture<Boolean>> outcomes = new ArrayList<>();
        // The command is known, and sent, only once every marker has been read.
        CompletableFuture<TopicCommand> command = new CompletableFuture<>();
        CompletableFuture<long[]> counts = command.thenCompose(proposer::submit);
        for (String marker : markers) {
            try {
                EntryMark mark = signer.readLeased(consumer, marker);
                int place = spans.size();
                spans.add(new EntryCommands.Span(mark, mark.position()));
                outcomes.add(counts.thenApply(deleted -> deleted[place] == 1));
            } catch (QueueException refusal) {
                outcomes.add(CompletableFuture.failedFuture(refusal));
            }
        }
        if (!spans.isEmpty()) {
            command.complete(new EntryCommands.Trim(consumer, spans));
        }
        return outcomes;
    }

    /** At once, unless this replica has yet to hear of the consumer. */
    private CompletableFuture<Markers> markers(String consumer) {
        return proposer.machine()
                .look(state -> Optional.ofNullable(state.findConsumer(consumer)).map(found -> reader.markers(state)))
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> proposer.latest(state -> {
                    state.requireConsumer(TopicChecks.topic(consumer));
                    return reader.markers(state);
                }));
    }
}
