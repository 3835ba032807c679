package io.belfry.queue.client;

import io.belfry.api.queue.Entry;
import io.belfry.queue.fifo.Fifo;
import io.belfry.queue.fifo.Lease;
import io.belfry.queue.parts.Payload;
import io.belfry.queue.state.Mark;
import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Receive;
import io.belfry.queue.state.Topic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads entries from this member's parts, passes over damaged ones, and remembers that. Use it within the machine's read. */
public final class Reading {
    private static final Logger LOG = LoggerFactory.getLogger(Reading.class);

    private record Fault(long position, String words) {}

    /** The last of each topic, by its incarnation. */
    private final Map<Long, Fault> faults = new HashMap<>();

    private @Nullable Markers markers;

    /** Only once there has been a topic. */
    Markers markers(QueueState state) {
        if (markers == null || !markers.uses(state.secret())) {
            markers = new Markers(state.secret());
        }
        return markers;
    }

    /** Those of the leased entries that have not gone since. */
    List<Entry> leased(QueueState state, String name, List<Receive.Leased> leased) {
        Topic topic = state.find(name);
        List<Entry> entries = new ArrayList<>(leased.size());
        for (Receive.Leased each : leased) {
            long position = topic == null ? 0 : each.mark().positionIn(topic);
            Payload payload =
                    topic != null && topic.fifo().leaseOf(position) != null ? payload(state, topic, position) : null;
            if (payload != null) {
                entries.add(entry(state, name, each, payload, true));
            }
        }
        return Collections.unmodifiableList(entries);
    }

    List<Entry> oldest(QueueState state, Topic topic, int max) {
        Fifo fifo = topic.fifo();
        List<Entry> entries = new ArrayList<>();
        long bytes = 0;
        long position = fifo.from(0);
        for (int left = max; left > 0 && position != Fifo.NONE && bytes < Receive.MAX_BYTES; left--) {
            Payload payload = payload(state, topic, position);
            if (payload != null) {
                Lease lease = fifo.leaseOf(position);
                var found = new Receive.Leased(
                        new Mark(topic.incarnation(), position, 0),
                        lease == null ? 0 : lease.receives(),
                        lease == null ? 0 : lease.firstWallMillis());
                entries.add(entry(state, topic.name(), found, payload, fifo.isLeased(position)));
                bytes += payload.storedSize();
            }
            position = fifo.from(position + 1);
        }
        return Collections.unmodifiableList(entries);
    }

    /** Null if it cannot be read. */
    @Nullable
    Payload payload(QueueState state, Topic topic, long position) {
        try {
            return topic.fifo().row().readIntact(position);
        } catch (IOException e) {
            note(state, topic, position, e);
            return null;
        }
    }

    /** How long an entry has been there, by the log's time; zero if its part cannot be read. */
    long ageMillis(QueueState state, Topic topic, long position) {
        try {
            return state.now() - topic.fifo().row().time(position);
        } catch (IOException e) {
            note(state, topic, position, e);
            return 0;
        }
    }

    /** What is wrong with an entry that is still there. */
    Optional<String> problem(Topic topic) {
        Fault fault = faults.get(topic.incarnation());
        if (fault != null && (topic.fifo().from(fault.position()) != fault.position() || isHealed(topic, fault))) {
            faults.remove(topic.incarnation());
            return Optional.empty();
        }
        return Optional.ofNullable(fault).map(Fault::words);
    }

    private static boolean isHealed(Topic topic, Fault fault) {
        try {
            return topic.fifo().row().read(fault.position()).isIntact();
        } catch (IOException e) {
            return false;
        }
    }

    private void note(QueueState state, Topic topic, long position, IOException cause) {
        String words =
                "This member cannot serve an entry of the topic " + topic.name() + ", since " + cause.getMessage()
                        + ". Other members can. To get a sound copy, move this member's data folder away; if it is alone, let"
                        + " the entry expire or purge the topic.";
        if (faults.put(topic.incarnation(), new Fault(position, words)) == null) {
            LOG.error("{}", words);
            faults.keySet()
                    .retainAll(state.topics().stream().map(Topic::incarnation).collect(Collectors.toSet()));
        }
    }

    private Entry entry(QueueState state, String topic, Receive.Leased found, Payload payload, boolean leased) {
        return new FoundEntry(
                topic,
                markers(state),
                found.mark(),
                payload.id(),
                payload.message(),
                payload.pushed(),
                found.receives(),
                found.firstWallMillis(),
                leased);
    }
}
