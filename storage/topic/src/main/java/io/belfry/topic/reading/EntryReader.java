package io.belfry.topic.reading;

import io.belfry.api.queue.QueueException;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.consumer.Lease;
import io.belfry.topic.segment.EntryLocation;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicMachine;
import io.belfry.topic.state.TopicsState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads entries from this member's segments, passes over damaged ones, and remembers that. Entries are looked up under the machine's
 * lock and read outside of it, so that no commit waits for the disk. A method that takes the state is for use under that lock.
 */
public final class EntryReader {
    private static final Logger LOG = LoggerFactory.getLogger(EntryReader.class);

    /** No key has this hash. */
    private static final long UNKNOWN_KEY = 1;

    private record Fault(long position, String words) {}

    /** The latest read failure of each topic, by the topic's incarnation. */
    private final Map<Long, Fault> faults = new HashMap<>();

    private final TopicMachine machine;
    private final Executor thread;

    /**
     * An entry that has been looked up.
     *
     * @param key the hash of its key, or 0
     * @param location null if its segment is damaged
     * @param result makes what the caller gets, from the entry's bytes
     */
    public record Wanted<T>(
            long position, long key, @Nullable EntryLocation location, Function<StoredEntry, T> result) {
        public int storedSize() {
            return location == null ? 0 : location.storedSize();
        }
    }

    /** Entries of one topic that have been looked up, in order. */
    public record Selection<T>(String topic, long incarnation, List<Wanted<T>> entries) {
        public static <T> Selection<T> none() {
            return new Selection<>("", 0, List.of());
        }
    }

    public EntryReader(TopicMachine machine, Executor thread) {
        this.machine = machine;
        this.thread = thread;
    }

    /** Where a call reads its entries and completes, one call at a time, so that no commit's stage waits for the disk. */
    public Executor thread() {
        return thread;
    }

    /** Those of the leased entries that have not gone since. */
    public List<ReadEntry> leased(String name, List<Receive.Leased> leased) {
        return read(
                machine.read(state -> {
                    TopicConsumer consumer = state.findConsumer(name);
                    if (consumer == null) {
                        return Selection.<ReadEntry>none();
                    }
                    Topic topic = consumer.topic();
                    List<Wanted<ReadEntry>> entries = new ArrayList<>(leased.size());
                    for (Receive.Leased each : leased) {
                        long position = each.mark().positionIn(consumer.incarnation());
                        if (consumer.backlog().leaseOf(position) != null) {
                            entries.add(lookUp(state, topic, position, stored -> new ReadEntry(each, stored, true)));
                        }
                    }
                    return new Selection<>(topic.name(), topic.incarnation(), entries);
                }),
                false);
    }

    public Selection<ReadEntry> oldest(TopicsState state, TopicConsumer consumer, int max) {
        Backlog backlog = consumer.backlog();
        return select(state, consumer.topic(), backlog::from, 0, max, Receive.MAX_BYTES, position -> {
            Lease lease = backlog.leaseOf(position);
            var found = new Receive.Leased(
                    new EntryMark(consumer.incarnation(), position, 0),
                    lease == null ? 0 : lease.receives(),
                    lease == null ? 0 : lease.firstWallMillis());
            boolean leased = backlog.isLeased(position);
            return stored -> new ReadEntry(found, stored, leased);
        });
    }

    /**
     * Looks up the entries from a position on: at most {@code max}, and fewer once they hold {@code maxBytes}.
     *
     * @param wantedFrom gives the first that is wanted from a position on, or {@link Backlog#NONE}
     */
    public <T> Selection<T> select(
            TopicsState state,
            Topic topic,
            LongUnaryOperator wantedFrom,
            long from,
            int max,
            int maxBytes,
            LongFunction<Function<StoredEntry, T>> results) {
        List<Wanted<T>> entries = new ArrayList<>();
        long bytes = 0;
        for (long position = from;
                entries.size() < max
                        && bytes < maxBytes
                        && (position = wantedFrom.applyAsLong(position)) != Backlog.NONE;
                position++) {
            Wanted<T> wanted = lookUp(state, topic, position, results.apply(position));
            entries.add(wanted);
            bytes += wanted.storedSize();
        }
        return new Selection<>(topic.name(), topic.incarnation(), entries);
    }

    /** Not under the lock. It leaves out an entry that is damaged or has gone, the later ones of its key, and with {@code gapless} all later ones. */
    public <T> List<T> read(Selection<T> selection, boolean gapless) {
        Map<Long, StoredEntry> stored = EntryLocation.readAll(selection.entries().stream()
                .flatMap(each -> Stream.ofNullable(each.location()))
                .toList());
        List<T> results = new ArrayList<>(stored.size());
        Set<Long> brokenKeys = new HashSet<>();
        for (Wanted<T> wanted : selection.entries()) {
            Optional<StoredEntry> entry = Optional.ofNullable(stored.remove(wanted.position()))
                    .or(() -> machine.read(state -> readAgain(state, selection, wanted.position())));
            if (entry.isEmpty() && gapless) {
                break;
            }
            if (entry.isEmpty()) {
                brokenKeys.add(wanted.key());
            } else if (wanted.key() == 0 || !(brokenKeys.contains(wanted.key()) || brokenKeys.contains(UNKNOWN_KEY))) {
                results.add(wanted.result().apply(entry.get()));
            }
        }
        return Collections.unmodifiableList(results);
    }

    /** Like {@link #read} without gaps, and throws if that cannot get past a damaged entry. */
    public <T> List<T> readInOrder(Selection<T> selection) {
        List<T> entries = read(selection, true);
        if (entries.isEmpty() && !selection.entries().isEmpty()) {
            machine.read(state -> Optional.ofNullable(state.find(selection.topic(), selection.incarnation()))
                            .flatMap(this::problem))
                    .ifPresent(problem -> {
                        throw new QueueException(QueueException.Reason.UNAVAILABLE, problem);
                    });
        }
        return entries;
    }

    /** An entry's age by the log's time, or zero if its segment cannot be read. */
    public long ageMillis(TopicsState state, Topic topic, long position) {
        try {
            return state.now() - topic.log().time(position);
        } catch (IOException e) {
            note(state, topic, position, e);
            return 0;
        }
    }

    /** What is wrong with an entry that is still there. */
    public Optional<String> problem(Topic topic) {
        Fault fault = faults.get(topic.incarnation());
        if (fault != null && (topic.keptFrom(fault.position()) != fault.position() || isHealed(topic, fault))) {
            faults.remove(topic.incarnation());
            return Optional.empty();
        }
        return Optional.ofNullable(fault).map(Fault::words);
    }

    private static boolean isHealed(Topic topic, Fault fault) {
        try {
            return topic.log().read(fault.position()).isIntact();
        } catch (IOException e) {
            return false;
        }
    }

    /** A replica that is stopped has its own word on that. */
    private void note(TopicsState state, Topic topic, long position, IOException cause) {
        if (!state.hasFiles()) {
            return;
        }
        String words =
                "This member cannot serve an entry of the topic " + topic.name() + ", since " + cause.getMessage()
                        + ". Other members can. To get a sound copy, move this member's data folder away; if it is alone, let"
                        + " the entry expire or purge the topic.";
        if (faults.put(topic.incarnation(), new Fault(position, words)) == null) {
            LOG.error("{}", words);
            faults.keySet()
                    .retainAll(Stream.concat(state.topics().stream(), state.outboxes().all().stream())
                            .map(Topic::incarnation)
                            .collect(Collectors.toSet()));
        }
    }

    private <T> Wanted<T> lookUp(TopicsState state, Topic topic, long position, Function<StoredEntry, T> result) {
        try {
            return new Wanted<>(position, topic.log().key(position), topic.log().locate(position), result);
        } catch (IOException e) {
            note(state, topic, position, e);
            return new Wanted<>(position, UNKNOWN_KEY, null, result);
        }
    }

    private Optional<StoredEntry> readAgain(TopicsState state, Selection<?> selection, long position) {
        Topic topic = state.find(selection.topic(), selection.incarnation());
        if (topic == null || topic.keptFrom(position) != position) {
            return Optional.empty();
        }
        try {
            return Optional.of(topic.log().readIntact(position));
        } catch (IOException e) {
            note(state, topic, position, e);
            return Optional.empty();
        }
    }
}
