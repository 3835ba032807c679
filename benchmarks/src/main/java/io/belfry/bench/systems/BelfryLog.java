package io.belfry.bench.systems;

import static io.belfry.bench.systems.Brokers.await;
import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.bench.harness.LogSystem;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.QueueSystem;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.Waiting;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The topics of one node with default settings, through {@code TopicService}. */
public final class BelfryLog implements LogSystem {
    private static final int BATCH = 1000;
    private static final int BATCHES_IN_FLIGHT = 16;
    private static final Message SMALL = Message.of("{\"device\":\"core-1\",\"bytes\":1234567}");

    private final Random random = new Random(1);

    /** For each topic that was filled, when some of its entries were pushed. */
    private final Map<Integer, List<Instant>> times = new HashMap<>();

    private @Nullable TopicService service;

    @Override
    public void start(Path folder) {
        service = Brokers.storage(Brokers.alone(), folder).topics();
    }

    @Override
    public double append(int consumers, Duration length) {
        await(topics().create("appended", Map.of()));
        IntStream.range(1, consumers)
                .forEach(n -> await(topics().createConsumer("appended", "reader-" + n, ConsumerOptions.defaults())));
        Queue<CompletionStage<?>> open = new ArrayDeque<>();
        long start = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - start < length.toNanos(); count++) {
            open.add(topics().push(
                            "appended", Message.of(NetworkEvent.numbered(count).toText())));
            if (open.size() == QueueSystem.IN_FLIGHT) {
                await(open.remove());
            }
        }
        open.forEach(Brokers::await);
        double rate = count * 1e9 / (System.nanoTime() - start);
        for (ConsumerView consumer : await(topics().meta("appended")).consumers()) {
            require(consumer.lag() == count, consumer.name() + " has " + consumer.lag() + " entries of " + count);
        }
        await(topics().delete("appended"));
        return rate;
    }

    @Override
    public void fill(int entries) {
        String topic = "filled-" + entries;
        await(topics().create(topic, Map.of(TopicAttributes.REPLAY_PERIOD, "86400")));
        List<Instant> marks = new ArrayList<>();
        for (int part = 0; part < 100; part++) {
            marks.add(Instant.now());
            push(topic, entries / 100, Collections.nCopies(BATCH, SMALL));
        }
        times.put(entries, marks);
    }

    @Override
    public double seek(int entries, Duration length) {
        String topic = "filled-" + entries;
        List<Instant> marks = requireNonNull(times.get(entries));
        long start = System.nanoTime();
        int count = 0;
        for (; System.nanoTime() - start < length.toNanos(); count++) {
            Instant time = marks.get(random.nextInt(marks.size()));
            await(topics().seek(topic, StartPoint.at(time)));
            require(
                    await(topics().list(topic, 1)).get(0).pushed().toEpochMilli() >= time.toEpochMilli(),
                    "A seek ended before its time");
        }
        return (System.nanoTime() - start) / 1e6 / count;
    }

    @Override
    public long grow(boolean stuck, int entries) {
        String topic = stuck ? "stuck" : "deep";
        if (await(topics().create(topic, Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "43200")))
                                .pushed()
                        == 0
                && stuck) {
            await(topics().push(topic, SMALL.withKey("stuck")));
            await(topics().list(topic, 1));
        }
        push(
                topic,
                entries,
                IntStream.range(0, BATCH)
                        .mapToObj(n -> stuck ? SMALL.withKey(n % 2 == 0 ? "stuck" : "key-" + n) : SMALL)
                        .toList());
        for (int left = stuck ? entries / 2 : 0; left > 0; ) {
            List<Entry> taken = await(topics().list(topic, BATCH));
            require(!taken.isEmpty(), left + " entries did not pass the stuck key");
            left -= await(topics().trim(
                            topic,
                            taken.get(0).marker(),
                            taken.get(taken.size() - 1).marker()));
        }
        Waiting.pass(Duration.ofSeconds(3));
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private void push(String topic, int entries, List<Message> batch) {
        Queue<CompletionStage<?>> open = new ArrayDeque<>();
        for (int sent = 0; sent < entries; sent += BATCH) {
            open.add(topics().push(topic, batch));
            if (open.size() == BATCHES_IN_FLIGHT) {
                await(open.remove());
            }
        }
        open.forEach(Brokers::await);
    }

    private TopicService topics() {
        return requireNonNull(service);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new RunFailure(otherwise + ".");
        }
    }
}
