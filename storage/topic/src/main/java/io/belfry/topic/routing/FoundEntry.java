package io.belfry.topic.routing;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.model.internal.Values;
import io.belfry.topic.reading.ReadEntry;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.state.Receive;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** An entry as one call found it. Its marker is signed only when asked for. */
record FoundEntry(
        String source,
        Supplier<String> signer,
        Receive.Leased lease,
        UUID uuid,
        Message message,
        Instant pushed,
        boolean isLeased)
        implements Entry {
    static Entry of(String source, ReadEntry read, Supplier<String> signer) {
        StoredEntry stored = read.stored();
        return new FoundEntry(
                source, signer, read.lease(), stored.id(), stored.message(), stored.pushed(), read.isLeased());
    }

    @Override
    public String id() {
        return uuid.toString();
    }

    @Override
    public String marker() {
        return signer.get();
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
