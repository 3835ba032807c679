package io.belfry.topic.reading;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.model.internal.Values;
import io.belfry.topic.state.Receive;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** An entry as one call found it. Its marker is signed only when asked for. */
public record FoundEntry(
        String source,
        Markers markers,
        Receive.Leased lease,
        UUID uuid,
        Message message,
        Instant pushed,
        boolean isLeased)
        implements Entry {

    @Override
    public String id() {
        return uuid.toString();
    }

    @Override
    public String marker() {
        return markers.write(source, lease.mark());
    }

    @Override
    public <T> T value(Class<T> type) {
        return Values.readBody(message.body(), type, this::toString);
    }

    @Override
    public int receives() {
        return lease.receives();
    }

    @Override
    public Optional<Instant> firstReceived() {
        return receives() == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(lease.firstWallMillis()));
    }

    @Override
    public String toString() {
        return "the entry " + uuid + " of " + source;
    }
}
