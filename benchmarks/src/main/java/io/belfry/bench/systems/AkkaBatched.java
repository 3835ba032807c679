package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.NetworkEvent;
import java.util.function.Consumer;

/** Akka's DistributedPubSub, given full batches. */
public final class AkkaBatched extends AkkaPubSub {
    @Override
    BenchPublisher packing(Consumer<Object> topic) {
        return new Batching(topic::accept);
    }

    @Override
    Consumer<Object> unpacking(Consumer<NetworkEvent> listener) {
        return Batching.unpacking(listener);
    }
}
