package io.belfry.topic.reading;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.topic.state.EntryMark;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** An entry as one call found it. Its marker is signed only when asked for. */
record FoundEntry(
        String topic,
        Markers markers,
        EntryMark mark,
        UUID uuid,
        Message message,
        Instant pushed,
        int receives,
        long firstWallMillis,
        boolean isLeased)
        implements Entry {

    @Override
    public String id() {
        return uuid.toString();
    }

    @Override
    public String marker() {
        return markers.write(topic, mark);
    }

    @Override
    public Optional<Instant> firstReceived() {
        return receives == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(firstWallMillis));
    }

    @Override
    public String toString() {
        return "the entry " + uuid + " of " + topic;
    }
}
