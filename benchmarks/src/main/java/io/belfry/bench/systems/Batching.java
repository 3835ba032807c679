package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.NetworkEvent;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/** Packs events into batches of 64 KiB, which wait until they are full. No broker could: it makes a limit. */
final class Batching implements BenchPublisher {
    static final int BYTES = 64 << 10;

    private final ByteBuffer batch = ByteBuffer.allocate(BYTES);
    private final Consumer<byte[]> send;

    Batching(Consumer<byte[]> send) {
        this.send = send;
    }

    static Consumer<Object> unpacking(Consumer<NetworkEvent> listener) {
        return message -> EventCodec.decodeEach((byte[]) message, ((byte[]) message).length, listener);
    }

    @Override
    public void publish(NetworkEvent event) {
        EventCodec.encode(event, batch);
        if (batch.remaining() < EventCodec.ROOM) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (batch.position() > 0) {
            send.accept(Arrays.copyOf(batch.array(), batch.position()));
            batch.clear();
        }
    }
}
