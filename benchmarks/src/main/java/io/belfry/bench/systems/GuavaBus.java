package io.belfry.bench.systems;

import com.google.common.eventbus.AllowConcurrentEvents;
import com.google.common.eventbus.AsyncEventBus;
import com.google.common.eventbus.Subscribe;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.NetworkEvent;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Guava's {@code AsyncEventBus} on one thread, since more would reorder a listener's events. */
public final class GuavaBus implements LocalSystem {
    /** Guava finds the method by its annotation. The second one spares it a lock. */
    public record Subscriber(Consumer<NetworkEvent> listener) {
        @Subscribe
        @AllowConcurrentEvents
        public void on(NetworkEvent event) {
            listener.accept(event);
        }
    }

    @Override
    public BenchPublisher start(List<CountingListener> listeners) {
        AsyncEventBus bus = new AsyncEventBus(Executors.newSingleThreadExecutor());
        LocalCredit credit = new LocalCredit();
        listeners.forEach(listener -> bus.register(new Subscriber(credit.around(listener))));
        return credit.before(bus::post);
    }
}
