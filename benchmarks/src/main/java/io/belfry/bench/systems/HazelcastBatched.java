package io.belfry.bench.systems;

import com.hazelcast.topic.ITopic;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.NetworkEvent;
import java.util.function.Consumer;

/** Hazelcast's {@code ITopic}, given full batches. */
public final class HazelcastBatched extends HazelcastTopic {
    @Override
    BenchPublisher packing(ITopic<Object> topic) {
        return new Batching(sender(topic)::accept);
    }

    @Override
    Consumer<Object> unpacking(Consumer<NetworkEvent> listener) {
        return Batching.unpacking(listener);
    }
}
