package io.belfry.topic;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.routing.LongPolls;
import io.belfry.topic.routing.Markers;
import io.belfry.topic.routing.RoutedTopic;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.state.EntryCommands;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The calls that lease a consumer's entries, and that end those leases. */
record LeaseCalls(TopicRouter router, LongPolls polls) {
    private static final String VISIBILITY = "A visibility timeout";

    /** One partition's share of a call. It is sent only once every marker has been read. */
    private record Share(List<EntryCommands.Span> spans, CompletableFuture<long[]> counts) {}

    CompletionStage<List<Entry>> list(String consumer, int max, ListOptions options) {
        CompletableFuture<List<Entry>> result = new CompletableFuture<>();
        var unused = TopicProposer.attempt(() -> {
                    TopicChecks.topic(consumer);
                    TopicChecks.count("entries", max);
                    long wait = TopicChecks.millis("A wait", options.waitTime(), TopicChecks.MAX_WAIT);
                    long deadline = router.proposer().platform().nanoTime() + TimeUnit.MILLISECONDS.toNanos(wait);
                    long visibility = options.visibilityTimeout()
                            .map(time -> TopicChecks.millis(VISIBILITY, time, TopicChecks.MAX_VISIBILITY))
                            .orElse(-1L);
                    return router.onConsumer(consumer, topic -> {
                        EntryMark start = options.startMarker()
                                .map(marker -> startAt(topic, consumer, marker))
                                .orElse(EntryMark.START);
                        return polls.start(
                                topic,
                                new Receive(consumer, max, start, visibility),
                                deadline,
                                options.presence(),
                                result);
                    });
                })
                .whenComplete(
                        (started, failure) -> Optional.ofNullable(failure).ifPresent(result::completeExceptionally));
        return result;
    }

    CompletionStage<Integer> trim(String consumer, String startMarker, String endMarker) {
        return on(consumer, topic -> {
            Markers.Signed first = topic.markers().readLeased(consumer, startMarker);
            Markers.Signed last = topic.markers().readLeased(consumer, endMarker);
            EntryMark start = first.mark();
            EntryMark end = last.mark();
            if (first.partition() != last.partition()
                    || start.incarnation() != end.incarnation()
                    || start.receive() != end.receive()
                    || start.position() > end.position()) {
                throw new QueueException(
                        Reason.INVALID_MARKER,
                        "Both ends of a range must come from one receive, in order. Nothing was deleted.");
            }
            return router.submit(
                            topic.shardOf(first),
                            new EntryCommands.Trim(consumer, List.of(new EntryCommands.Span(start, end.position()))))
                    .thenApply(counts -> (int) counts[0]);
        });
    }

    List<CompletionStage<Boolean>> trimEach(String consumer, List<String> markers) {
        List<String> all = List.copyOf(markers);
        var trimming = TopicProposer.attempt(() -> {
            TopicChecks.count("markers", all.size());
            return on(consumer, topic -> CompletableFuture.completedFuture(trimTogether(topic, consumer, all)));
        });
        return IntStream.range(0, all.size())
                .<CompletionStage<Boolean>>mapToObj(
                        i -> TopicProposer.attempt(() -> trimming.thenCompose(outcomes -> outcomes.get(i))))
                .toList();
    }

    CompletionStage<Void> changeVisibility(String consumer, String marker, Duration timeout) {
        return TopicProposer.attempt(() -> {
            long millis = TopicChecks.millis(VISIBILITY, timeout, TopicChecks.MAX_VISIBILITY);
            return on(consumer, topic -> {
                Markers.Signed signed = topic.markers().readLeased(consumer, marker);
                return router.submit(topic.shardOf(signed), new EntryCommands.Extend(consumer, signed.mark(), millis))
                        .thenAccept(nothing -> {});
            });
        });
    }

    /** If one of several partitions fails, the others may have been purged. */
    CompletionStage<Long> purge(String consumer) {
        return on(
                consumer,
                topic -> TopicRouter.all(topic.shards().stream()
                                .map(shard -> router.submit(shard, new EntryCommands.Purge(consumer)))
                                .toList())
                        .thenApply(counts ->
                                counts.stream().mapToLong(count -> count[0]).sum())
                        .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                                topic.shards().size() > 1 && TopicProposer.isPassing(failure)
                                        ? new QueueException(
                                                Reason.UNKNOWN,
                                                "Other partitions may have been purged. For one, this holds: "
                                                        + TopicProposer.causeOf(failure)
                                                                .getMessage())
                                        : failure)));
    }

    private <T> CompletableFuture<T> on(String consumer, Function<RoutedTopic, CompletableFuture<T>> call) {
        return TopicProposer.attempt(() -> router.onConsumer(TopicChecks.topic(consumer), call));
    }

    private static EntryMark startAt(RoutedTopic topic, String consumer, String marker) {
        EntryMark start = topic.markers().read(consumer, marker).mark();
        if (topic.shards().size() > 1) {
            throw TopicChecks.invalid("The topic " + topic.name()
                    + " has partitions, and a start marker is a place in only one. List from the oldest.");
        }
        return start;
    }

    /** Deletes many markers by one command for each partition, where a forged one fails alone. */
    private List<CompletableFuture<Boolean>> trimTogether(RoutedTopic topic, String consumer, List<String> markers) {
        Map<String, Share> shares = new TreeMap<>();
        List<CompletableFuture<Boolean>> outcomes = new ArrayList<>();
        for (String marker : markers) {
            try {
                Markers.Signed signed = topic.markers().readLeased(consumer, marker);
                Share share = shares.computeIfAbsent(
                        topic.shardOf(signed), unused -> new Share(new ArrayList<>(), new CompletableFuture<>()));
                int place = share.spans().size();
                share.spans()
                        .add(new EntryCommands.Span(signed.mark(), signed.mark().position()));
                outcomes.add(share.counts().thenApply(deleted -> deleted[place] == 1));
            } catch (QueueException refusal) {
                outcomes.add(CompletableFuture.failedFuture(refusal));
            }
        }
        shares.forEach((shard, share) -> TopicProposer.pass(
                router.submit(shard, new EntryCommands.Trim(consumer, share.spans())), share.counts()));
        return outcomes;
    }
}
