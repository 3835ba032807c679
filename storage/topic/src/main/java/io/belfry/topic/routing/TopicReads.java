package io.belfry.topic.routing;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Page;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.StartPoint;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.reading.LogReader;
import io.belfry.topic.reading.LogReader.From;
import io.belfry.topic.reading.LogReader.Slice;
import io.belfry.topic.reading.ReadEntry;
import io.belfry.topic.replica.EntryQueries;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Reads topics without leasing, and merges their partitions by the time of each push. A read that waits holds no thread. Safe for any thread. */
public final class TopicReads {
    private static final int MAX_WAITING = 4096;

    private record FoundPage(List<Entry> entries, String marker, boolean followsGap, boolean isLast) implements Page {}

    /** The end of one partition. All who wait there share one query. */
    private record End(String shard, EntryQueries.Grown query) {}

    /** {@code woken} says whether there is anything new. */
    private record Waiting(List<End> ends, long deadline, CompletableFuture<Boolean> woken) {}

    private final TopicRouter router;
    private final Platform platform;
    private final Executor callbacks;
    private final Runnable wake;

    // Guarded by this.
    private final List<Waiting> waiting = new ArrayList<>();
    private final Set<End> watched = new HashSet<>();
    private boolean closed;

    /** Makes one that calls {@code wake} to have {@link #step} run soon. */
    public TopicReads(TopicRouter router, Executor callbacks, Runnable wake) {
        this.router = router;
        this.platform = router.proposer().platform();
        this.callbacks = callbacks;
        this.wake = wake;
    }

    /** Where a consumer starts: in each partition, or with a single mark in all. */
    public CompletableFuture<List<EntryMark>> placeOf(String name, StartPoint point) {
        return router.onTopic(name, topic -> {
            if (point.time().isEmpty() && point.marker().isEmpty()) {
                return CompletableFuture.completedFuture(List.of(new EntryMark(
                        topic.route().incarnation(), point.equals(StartPoint.start()) ? 0 : Backlog.NONE, 0)));
            }
            List<From> starts = startsOf(topic, point);
            return router.askEach(topic, partition -> new EntryQueries.Find(name, starts.get(partition)))
                    .thenApply(places -> places.stream()
                            .map(place -> new EntryMark(place.incarnation(), place.position(), 0))
                            .toList());
        });
    }

    public CompletableFuture<Page> read(String name, StartPoint from, int max, long waitMillis) {
        long deadline = platform.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
        return router.onTopic(
                name,
                topic -> slices(topic, startsOf(topic, from), max).thenCompose(slices -> {
                    Page page = pageOf(topic, slices, max);
                    boolean waits = max > 0
                            && waitMillis > 0
                            && page.entries().isEmpty()
                            && page.isLast()
                            && !page.followsGap();
                    return waits
                            ? await(topic, slices, deadline)
                                    .thenCompose(grown -> grown
                                            ? read(name, StartPoint.after(page.marker()), max, 0)
                                            : CompletableFuture.completedFuture(page))
                            : CompletableFuture.completedFuture(page);
                }));
    }

    /** A consumer's oldest entries. */
    public CompletableFuture<List<Entry>> peek(String consumer, int max) {
        return router.onConsumer(
                consumer,
                topic -> router.askEach(topic, partition -> new EntryQueries.Peek(consumer, max))
                        .thenApply(parts -> {
                            int[] taken = new int[parts.size()];
                            List<Entry> entries = new ArrayList<>();
                            long bytes = 0;
                            for (int next;
                                    entries.size() < max
                                            && bytes < Receive.MAX_BYTES
                                            && (next = oldestOf(parts, taken)) >= 0; ) {
                                ReadEntry read = parts.get(next).get(taken[next]++);
                                entries.add(topic.entryOf(consumer, next, read));
                                bytes += read.stored().storedSize();
                            }
                            return Collections.unmodifiableList(entries);
                        }));
    }

    /** Ends the reads whose time is up, and watches where the others wait. Returns whether any is left. */
    public boolean step() {
        Set<End> unwatched = new LinkedHashSet<>();
        synchronized (this) {
            long now = platform.nanoTime();
            waiting.removeIf(each -> (closed || now - each.deadline() >= 0) && end(each, false));
            if (waiting.isEmpty()) {
                return false;
            }
            waiting.forEach(each -> each.ends().stream().filter(watched::add).forEach(unwatched::add));
        }
        unwatched.forEach(this::watch);
        return true;
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        step();
    }

    private CompletableFuture<List<Slice>> slices(RoutedTopic topic, List<From> starts, int max) {
        return router.askEach(topic, partition -> new EntryQueries.Read(topic.name(), starts.get(partition), max))
                .thenApply(slices -> {
                    slices.forEach(slice -> topic.requireSame(slice.place().incarnation()));
                    return slices;
                });
    }

    private CompletableFuture<Boolean> await(RoutedTopic topic, List<Slice> slices, long deadline) {
        List<End> ends = IntStream.range(0, slices.size())
                .mapToObj(partition -> new End(
                        topic.shards().get(partition),
                        new EntryQueries.Grown(
                                topic.name(),
                                topic.route().incarnation(),
                                slices.get(partition).end(),
                                LongPolls.WATCH_MILLIS)))
                .toList();
        Waiting added = new Waiting(ends, deadline, new CompletableFuture<>());
        synchronized (this) {
            if (closed || waiting.size() >= MAX_WAITING) {
                throw closed
                        ? new QueueException(Reason.UNAVAILABLE, "The topics have stopped.")
                        : new QueueException(Reason.LIMIT, MAX_WAITING + " reads are already waiting on this member.");
            }
            waiting.add(added);
        }
        wake.run();
        return added.woken();
    }

    /** After a failure the readers read again, and so meet it themselves. */
    private void watch(End end) {
        var unused = router.ask(end.shard(), end.query()).whenComplete((grown, failure) -> {
            synchronized (this) {
                watched.remove(end);
                waiting.removeIf(
                        each -> !Boolean.FALSE.equals(grown) && each.ends().contains(end) && end(each, true));
            }
        });
    }

    private boolean end(Waiting read, boolean grown) {
        callbacks.execute(() -> read.woken().complete(grown));
        return true;
    }

    private static List<From> startsOf(RoutedTopic topic, StartPoint point) {
        int count = topic.shards().size();
        if (point.marker().isPresent()) {
            long[] place =
                    topic.markers().readPlace(topic.name(), point.marker().get());
            return IntStream.rangeClosed(1, count)
                    .mapToObj(at -> new From(From.Kind.AFTER, place[0], at < place.length ? place[at] : 0))
                    .toList();
        }
        From.Kind kind = point.time().isPresent()
                ? From.Kind.TIME
                : point.equals(StartPoint.start()) ? From.Kind.START : From.Kind.END;
        return Collections.nCopies(
                count, new From(kind, 0, point.time().map(TopicReads::millisOf).orElse(0L)));
    }

    /** It stops where a partition has more entries than were read, since those may be older than the others' next. */
    private static Page pageOf(RoutedTopic topic, List<Slice> slices, int max) {
        List<List<ReadEntry>> parts = slices.stream().map(Slice::entries).toList();
        int[] taken = new int[slices.size()];
        long[] place = new long[1 + slices.size()];
        place[0] = topic.route().incarnation();
        IntStream.range(0, slices.size())
                .forEach(partition ->
                        place[1 + partition] = slices.get(partition).place().position() - 1);
        List<Entry> entries = new ArrayList<>();
        long bytes = 0;
        for (int next; entries.size() < max && bytes < LogReader.PAGE_BYTES && (next = oldestOf(parts, taken)) >= 0; ) {
            ReadEntry read = parts.get(next).get(taken[next]++);
            place[1 + next]++;
            long[] after = place.clone();
            entries.add(FoundEntry.of(topic.name(), read, () -> topic.markers().writePlace(topic.name(), after)));
            bytes += read.stored().storedSize();
            if (taken[next] == parts.get(next).size()
                    && place[1 + next] + 1 < slices.get(next).end()) {
                break;
            }
        }
        return new FoundPage(
                Collections.unmodifiableList(entries),
                topic.markers().writePlace(topic.name(), place),
                slices.stream().anyMatch(slice -> slice.place().afterGap()),
                IntStream.range(0, slices.size())
                        .allMatch(partition -> place[1 + partition] + 1
                                >= slices.get(partition).end()));
    }

    /** The partition whose next entry was pushed first, or -1 if none has one left. */
    private static int oldestOf(List<List<ReadEntry>> parts, int[] taken) {
        return IntStream.range(0, parts.size())
                .filter(partition -> taken[partition] < parts.get(partition).size())
                .boxed()
                .min(Comparator.comparing(partition ->
                        parts.get(partition).get(taken[partition]).stored().pushed()))
                .orElse(-1);
    }

    /** A time that is beyond a long's milliseconds is before or after every entry. */
    private static long millisOf(Instant time) {
        long limit = Long.MAX_VALUE / 2000;
        return 1000 * Math.max(-limit, Math.min(limit, time.getEpochSecond())) + time.getNano() / 1_000_000;
    }
}
