package io.belfry.bench.systems;

import static java.util.Objects.requireNonNull;

import com.lmax.disruptor.LiteBlockingWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.NetworkEvent;
import java.util.List;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The LMAX Disruptor with one producer and a thread for each listener. It routes nothing, and so makes a limit. */
public final class DisruptorRing implements LocalSystem {
    private static final class Slot {
        @Nullable
        NetworkEvent event;
    }

    @Override
    public BenchPublisher start(List<CountingListener> listeners) {
        Disruptor<Slot> disruptor = new Disruptor<>(
                Slot::new,
                CreditWindow.SIZE,
                Executors.defaultThreadFactory(),
                ProducerType.SINGLE,
                new LiteBlockingWaitStrategy());
        for (CountingListener listener : listeners) {
            disruptor.handleEventsWith((slot, sequence, last) -> listener.hear(requireNonNull(slot.event)));
        }
        RingBuffer<Slot> ring = disruptor.start();
        return event -> ring.publishEvent((slot, sequence, stats) -> slot.event = stats, event);
    }
}
