package io.belfry.topic.reading;

import static io.belfry.model.internal.StoredForm.FLAG;
import static io.belfry.model.internal.StoredForm.LONG;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.segment.TimeSearch;
import io.belfry.topic.segment.TopicLog;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds places in this replica's topics, and reads their entries without a consumer. Safe for any thread. */
public record LogReader(TopicProposer proposer, EntryReader reader) {
    public static final int PAGE_BYTES = 256 << 10;

    /**
     * Where a read of one partition starts.
     *
     * @param value a time in milliseconds, or the position before the first entry
     */
    public record From(Kind kind, long incarnation, long value) {
        public static final StoredForm<From> FORM =
                StoredForm.fields(From.class, StoredForm.oneOf(List.of(Kind.values())), LONG, LONG);

        /** The kinds of a {@link io.belfry.api.queue.StartPoint}. */
        public enum Kind {
            START,
            END,
            TIME,
            AFTER
        }
    }

    /**
     * A place that has been found.
     *
     * @param position 0 for the oldest entry, and {@link Backlog#NONE} for the end
     * @param afterGap whether entries before it were asked for, and have gone
     */
    public record Place(long incarnation, long position, boolean afterGap) {
        public static final StoredForm<Place> FORM = StoredForm.fields(Place.class, LONG, LONG, FLAG);
    }

    /**
     * Consecutive entries from a place on.
     *
     * @param end the position that the partition's next entry gets
     */
    public record Slice(Place place, long end, List<ReadEntry> entries) {
        public static final StoredForm<Slice> FORM =
                StoredForm.fields(Slice.class, Place.FORM, LONG, ReadEntry.FORM.list());
    }

    /** A slice before its entries are read. */
    private record Lookup(Place place, long end, EntryReader.Selection<ReadEntry> selection) {}

    private record Step(
            long incarnation,
            long end,
            boolean deleted,
            @Nullable TimeSearch search) {}

    public CompletableFuture<Slice> read(String topic, From from, int max) {
        return find(topic, from)
                .thenApply(place -> lookUp(topic, place, max))
                .thenApplyAsync(
                        found -> new Slice(found.place(), found.end(), reader.readInOrder(found.selection())),
                        reader.thread());
    }

    public CompletableFuture<Place> find(String name, From from) {
        if (from.kind() == From.Kind.TIME) {
            return proposer.latest(state -> stepOf(state.require(name).requireHeld(), 0, from.value()))
                    .thenCompose(step -> search(name, from.value(), step));
        }
        return proposer.latest(state -> {
            Topic topic = state.require(name).requireHeld();
            if (from.kind() != From.Kind.AFTER) {
                return new Place(topic.incarnation(), from.kind() == From.Kind.START ? 0 : Backlog.NONE, false);
            }
            boolean known = from.incarnation() == topic.incarnation()
                    && from.value() < topic.log().next();
            return new Place(topic.incarnation(), known ? from.value() + 1 : 0, !known);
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
                    position -> stored -> new ReadEntry(
                            new Receive.Leased(new EntryMark(place.incarnation(), position, 0), 0, 0), stored, false));
            return new Lookup(new Place(topic.incarnation(), first, afterGap), end, selection);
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

    private static QueueException unreadable(IOException cause) {
        return new QueueException(
                Reason.UNAVAILABLE,
                "This member could not read a part of the topic, which is damaged. Try another.  "
                        + cause.getMessage());
    }
}
