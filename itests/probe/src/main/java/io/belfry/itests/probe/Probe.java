package io.belfry.itests.probe;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.belfry.api.Guarantee;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.Registration;
import io.belfry.api.Selector;
import io.belfry.api.queue.TopicService;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/** What the probe's commands act on. */
@Component(service = Probe.class, immediate = true)
public final class Probe {
    private static final MessageProperties CONFIRMED = MessageProperties.builder()
            .guarantee(Guarantee.AT_LEAST_ONCE)
            .deadline(Duration.ofMinutes(2))
            .build();

    private static final int MAX_STREAM = 1_000_000;

    private final NotificationProviderService broker;
    private final List<ListenerRegistration> registrations = new ArrayList<>();
    private final List<Closeable> files = new ArrayList<>();

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable TopicService topics;

    private volatile CountDownLatch gate = new CountDownLatch(1);
    private volatile Runnable farewell = () -> {};

    /** Made by Declarative Services. */
    @Activate
    public Probe(@Reference NotificationProviderService broker) {
        this.broker = broker;
    }

    /** Leaves the registrations open: closing them for a bundle that stops is the broker's duty. */
    @Deactivate
    synchronized void stop() {
        farewell.run();
        gate.countDown();
    }

    synchronized ListenerRegistration listen(
            String group, Selector selector, NotificationFilter filter, boolean blocked, String path)
            throws IOException {
        // Unbuffered, so that what a listener has confirmed outlives SIGKILL.
        var file = new FileOutputStream(path, true);
        files.add(file);
        CountDownLatch entry = blocked ? gate : new CountDownLatch(0);
        ListenerRegistration registration = broker.subscribe(Numbered.class)
                .group(group)
                .selector(selector)
                .filter(filter)
                .to(event -> {
                    try {
                        entry.await();
                        file.write((event.number() + "\n").getBytes(US_ASCII));
                    } catch (InterruptedException | IOException e) {
                        throw new IllegalStateException(e);
                    }
                });
        registrations.add(registration);
        return registration;
    }

    synchronized void consume(String consumer, String path) throws IOException {
        var file = new FileOutputStream(path, true);
        Registration running = requireNonNull(topics)
                .consume(consumer, Numbered.class)
                .concurrency(200)
                .toAsync(event -> {
                    try {
                        file.write((event.number() + "\n").getBytes(US_ASCII));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    return CompletableFuture.completedFuture(event);
                });
        files.add(running::close);
        files.add(file);
    }

    void publish(int from, int count) {
        for (int number = from; number < from + count; number++) {
            broker.publish(Numbered.of(number));
        }
    }

    void publish(int from, int count, Priority priority) {
        MessageProperties properties =
                MessageProperties.builder().priority(priority).build();
        for (int number = from; number < from + count; number++) {
            var unused = broker.publish(Numbered.of(number), properties);
        }
    }

    /** Publishes about once a millisecond until released, waits for the receipts, and returns how many there were. */
    int stream(int from, boolean atLeastOnce, IntConsumer onLoss) throws InterruptedException {
        CountDownLatch end = gate;
        var settled = new Semaphore(0);
        int count = 0;
        while (count < MAX_STREAM && !end.await(1, TimeUnit.MILLISECONDS)) {
            int number = from + count++;
            var unused = broker.publish(Numbered.of(number), atLeastOnce ? CONFIRMED : MessageProperties.defaults())
                    .whenComplete((receipt, failure) -> {
                        if (failure != null || !receipt.delivered() || receipt.unreachable() > 0) {
                            onLoss.accept(number);
                        }
                        settled.release();
                    });
        }
        settled.acquire(count);
        return count;
    }

    void publishOnStop(int from, int count) {
        farewell = () -> publish(from, count);
    }

    /** What the next {@code probe:release} opens. */
    CountDownLatch gate() {
        return gate;
    }

    NotificationProviderService broker() {
        return broker;
    }

    /** Ends a registration at the next reset. */
    synchronized void keep(ListenerRegistration registration) {
        registrations.add(registration);
    }

    /** Returns once every event is confirmed. */
    void publishAtLeastOnce(int from, int count) throws InterruptedException {
        var pending = new CountDownLatch(count);
        var failed = new AtomicInteger();
        var example = new AtomicReference<>("");
        for (int number = from; number < from + count; number++) {
            var unused = broker.publish(Numbered.of(number), CONFIRMED).whenComplete((receipt, failure) -> {
                if (failure != null || !receipt.delivered()) {
                    failed.incrementAndGet();
                    example.set(String.valueOf(failure != null ? failure : receipt));
                }
                pending.countDown();
            });
        }
        pending.await();
        if (failed.get() > 0) {
            throw new IllegalStateException(failed + " receipts were not confirmed, such as: " + example);
        }
    }

    synchronized void release() {
        gate.countDown();
        gate = new CountDownLatch(1);
    }

    synchronized void reset() throws IOException {
        release();
        registrations.forEach(ListenerRegistration::unsubscribe);
        registrations.clear();
        for (Closeable file : files) {
            file.close();
        }
        files.clear();
    }
}
