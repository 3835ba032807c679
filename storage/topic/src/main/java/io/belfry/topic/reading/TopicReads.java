package io.belfry.topic.reading;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Page;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.StartPoint;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.segment.TimeSearch;
import io.belfry.topic.segment.TopicLog;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds places in topics, and reads their entries without a consumer. A read that waits holds no thread. Safe for any thread. */
public final class TopicReads {
    private static final int MAX_WAITING = 4096;
    private static final int PAGE_BYTES = 256 << 10;

    /**
     * Where a read starts.
     *
     * @param position 0 for the oldest entry, and {@link Backlog#NONE} for the end
     * @param afterGap whether entries before it were asked for, and have gone
     */
    private record Place(long incarnation, long position, boolean afterGap) {}

    /** A page before its entries are read. */
    private record Lookup(Place place, long end, EntryReader.Selection<Entry> selection, Markers markers) {}

    private record FoundPage(List<Entry> entries, String marker, boolean followsGap, boolean isLast) implements Page {}

    private record Step(
            long incarnation,
            long end,
            boolean deleted,
            @Nullable TimeSearch search) {}

    private record Waiting(String topic, Place place, long deadline, CompletableFuture<Void> woken) {}

    private final TopicProposer proposer;
    private final EntryReader reader;
    private final Executor callbacks;
    private final Runnable wake;
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();

    // Guarded by this, which is locked before the machine.
    private final List<Waiting> waiting = new ArrayList<>();
    private boolean closed;

    /** Makes one that calls {@code wake} to have {@link #step} run soon. */
    public TopicReads(TopicProposer proposer, EntryReader reader, Executor callbacks, Runnable wake) {
        this.proposer = proposer;
        this.reader = reader;
        this.callbacks = callbacks;
        this.wake = wake;
    }

    /** The position at which a consumer starts. */
    public CompletableFuture<EntryMark> placeOf(String topic, StartPoint point) {
        return find(topic, point).thenApply(place -> new EntryMark(place.incarnation(), place.position(), 0));
    }

    public CompletableFuture<Page> read(String topic, StartPoint from, int max, long waitMillis) {
        long deadline = proposer.platform().nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
        return find(topic, from)
                .thenApply(place -> lookUp(topic, place, max))
                .thenCompose(found -> max == 0
                                || waitMillis == 0
                                || found.place().afterGap()
                                || found.place().position() < found.end()
                        ? CompletableFuture.completedFuture(found)
                        : await(topic, found.place(), deadline).thenApply(woken -> lookUp(topic, found.place(), max)))
                .thenApplyAsync(found -> pageOf(topic, found), reader.thread());
    }

    /** Takes no lock. */
    public boolean isAwaited(String topic) {
        return awaited.contains(topic);
    }

    /** Wakes the reads that have an entry, or whose time is up. Returns whether any is left. */
    public synchronized boolean step() {
        if (waiting.isEmpty()) {
            return false;
        }
        long now = proposer.platform().nanoTime();
        proposer.machine()
                .look(state -> waiting.removeIf(each -> {
                    Topic topic = state.find(each.topic(), each.place().incarnation());
                    boolean over = closed
                            || topic == null
                            || topic.log().next() > each.place().position()
                            || now - each.deadline() >= 0;
                    if (over) {
                        callbacks.execute(() -> each.woken().complete(null));
                    }
                    return over;
                }));
        awaited.retainAll(waiting.stream().map(Waiting::topic).collect(Collectors.toSet()));
        return !waiting.isEmpty();
    }

    public synchronized void close() {
        closed = true;
        step();
    }

    /** A reader's marker is none of the default consumer's, though that has the topic's name. */
    private static String signedAs(String topic) {
        return topic + " (as a log)";
    }

    private synchronized CompletableFuture<Void> await(String topic, Place place, long deadline) {
        if (closed || waiting.size() >= MAX_WAITING) {
            throw closed
                    ? new QueueException(Reason.UNAVAILABLE, "The topics have stopped.")
                    : new QueueException(Reason.LIMIT, MAX_WAITING + " reads are already waiting on this member.");
        }
        Waiting added = new Waiting(topic, place, deadline, new CompletableFuture<>());
        waiting.add(added);
        awaited.add(topic);
        wake.run();
        return added.woken();
    }

    private CompletableFuture<Place> find(String name, StartPoint point) {
        if (point.time().isPresent()) {
            long millis = millisOf(point.time().get());
            return proposer.latest(state -> stepOf(state.require(name), 0, millis))
                    .thenCompose(step -> search(name, millis, step));
        }
        return proposer.latest(state -> {
            Topic topic = state.require(name);
            if (point.marker().isEmpty()) {
                return new Place(topic.incarnation(), point.equals(StartPoint.start()) ? 0 : Backlog.NONE, false);
            }
            EntryMark mark =
                    reader.markers(state).read(signedAs(name), point.marker().get());
            boolean known = mark.incarnation() == topic.incarnation()
                    && mark.position() < topic.log().next();
            return new Place(topic.incarnation(), known ? mark.position() + 1 : 0, !known);
        });
    }

    /** Searches one segment after the other, outside the lock and apart from the reading of entries. */
    private CompletableFuture<Place> search(String name, long millis, Step step) {
        TimeSearch search = step.search();
        if (search == null) {
            return CompletableFuture.completedFuture(new Place(step.incarnation(), step.end(), step.deleted()));
        }
        return CompletableFuture.supplyAsync(
                        () -> run(search), proposer.platform().listeners())
                .thenCompose(position -> {
                    if (position < search.end()) {
                        return CompletableFuture.completedFuture(
                                new Place(step.incarnation(), Math.min(position, step.end()), step.deleted()));
                    }
                    Step next = proposer.machine().read(state -> stepOf(state.require(name), position, millis));
                    // It ends where the topic did at the call, since the last segment may have grown behind it.
                    return search(
                            name,
                            millis,
                            new Step(
                                    step.incarnation(),
                                    step.end(),
                                    next.deleted(),
                                    position < step.end() ? next.search() : null));
                });
    }

    private static Step stepOf(Topic topic, long from, long millis) {
        TopicLog log = topic.log();
        try {
            return new Step(topic.incarnation(), log.next(), log.mayHaveDeletedSince(millis), log.search(from, millis));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static long run(TimeSearch search) {
        try {
            return search.run();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private Lookup lookUp(String name, Place asked, int max) {
        return proposer.machine().read(state -> {
            Topic topic = state.require(name);
            Place place = asked.incarnation() == topic.incarnation() ? asked : new Place(topic.incarnation(), 0, true);
            long end = topic.log().next();
            long recent = place.position() == 0 ? end : recentFrom(state, topic);
            LongUnaryOperator readableFrom = position ->
                    position >= end ? Backlog.NONE : Math.min(topic.keptFrom(position), Math.max(position, recent));
            long first = Math.min(end, readableFrom.applyAsLong(place.position()));
            boolean afterGap = place.afterGap() || (place.position() > 0 && first > place.position());
            var selection = reader.select(
                    state,
                    topic,
                    position -> readableFrom.applyAsLong(position) == position ? position : Backlog.NONE,
                    first,
                    max,
                    PAGE_BYTES,
                    position -> reader.entryOf(
                            state,
                            signedAs(name),
                            new Receive.Leased(new EntryMark(topic.incarnation(), position, 0), 0, 0),
                            false));
            return new Lookup(new Place(topic.incarnation(), first, afterGap), end, selection, reader.markers(state));
        });
    }

    /** The newest entries are read though no consumer keeps them, or a reader at the end would lose each race with a fast consumer. */
    private long recentFrom(TopicsState state, Topic topic) {
        try {
            return topic.log()
                    .storedSince(state.now() + proposer.machine().millisSinceStamp() - Topic.EMPTY_TAIL_MILLIS);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private Page pageOf(String topic, Lookup found) {
        List<Entry> entries = reader.readInOrder(found.selection());
        long next = found.place().position() + entries.size();
        return new FoundPage(
                entries,
                found.markers()
                        .write(signedAs(topic), new EntryMark(found.place().incarnation(), next - 1, 0)),
                found.place().afterGap(),
                next >= found.end());
    }

    /** A time that is beyond a long's milliseconds is before or after every entry. */
    private static long millisOf(Instant time) {
        long limit = Long.MAX_VALUE / 2000;
        return 1000 * Math.max(-limit, Math.min(limit, time.getEpochSecond())) + time.getNano() / 1_000_000;
    }

    private static QueueException unreadable(IOException cause) {
        return new QueueException(
                Reason.UNAVAILABLE,
                "This member could not read a part of the topic, which is damaged. Try another.  "
                        + cause.getMessage());
    }
}
