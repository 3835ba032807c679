package io.belfry.bench.systems;

import static io.belfry.bench.systems.Brokers.await;
import static java.util.Objects.requireNonNull;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.SharedSystem;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.node.StorageNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node with default settings, its trees and its topics. */
public final class BelfryShared implements SharedSystem {
    private static final LogicalDatastoreType STORE = LogicalDatastoreType.CONFIGURATION;
    private static final int OBJECTS_PER_COMMIT = 10_000;
    private static final int ENTRIES_PER_MEGABYTE = 64;
    private static final MessageProperties CONFIRMED = MessageProperties.builder()
            .guarantee(Guarantee.AT_LEAST_ONCE)
            .deadline(Duration.ofMinutes(5))
            .build();

    private @Nullable NotificationProviderService service;
    private @Nullable StorageNode node;
    private @Nullable DataBroker data;
    private long commits;
    private int groups;

    @Override
    public void start(Path folder) {
        start(Brokers.alone(), folder);
    }

    @Override
    public void start(int member, List<Integer> ports, Path folder) {
        start(Brokers.onAkka(member, ports), folder);
    }

    @Override
    public void commit() {
        await(transaction().put(STORE, DataPath.of("bystander"), ++commits).commit());
    }

    @Override
    public Runnable prepareBurst(int count, int events) {
        TopicService topics = requireNonNull(node).topics();
        List<String> names =
                IntStream.range(0, count).mapToObj(number -> "t" + number).toList();
        awaitAll(names.stream().map(name -> topics.create(name, Map.of())));
        awaitAll(names.stream().map(name -> topics.bind(name, "alarm", NotificationFilter.any())));
        return () -> {
            awaitAll(IntStream.range(0, events)
                    .mapToObj(number -> requireNonNull(service)
                            .publish(JsonNotification.of("alarm", Map.of("n", number)), CONFIRMED)));
            if (await(topics.topics()).stream()
                            .filter(topic -> topic.visible() == events)
                            .count()
                    != count) {
                throw new RunFailure("Some topic lacks events of the burst.");
            }
            names.forEach(name -> await(topics.delete(name)));
        };
    }

    @Override
    public Runnable prepareDeletion(int objects) {
        DataPath bucket = DataPath.of("devices");
        for (int from = 0; from < objects; from += OBJECTS_PER_COMMIT) {
            Map<String, Integer> more = IntStream.range(from, from + OBJECTS_PER_COMMIT)
                    .boxed()
                    .collect(Collectors.toMap(number -> "k" + number, number -> number));
            await(transaction().merge(STORE, bucket, more).commit());
        }
        TopicService topics = requireNonNull(node).topics();
        await(topics.create("records", Map.of()));
        await(requireNonNull(node)
                .buckets()
                .bind("devices", BucketBinding.builder("all", "records").build()));
        return () -> {
            await(transaction().delete(STORE, bucket).commit(Duration.ofMinutes(5)));
            if (await(topics.topics()).get(0).visible() != objects) {
                throw new RunFailure("The topic lacks records of the deletion.");
            }
            await(topics.delete("records"));
        };
    }

    @Override
    public Runnable prepareDrain(int megabytes) {
        TopicService topics = requireNonNull(node).topics();
        Message message = Message.of("x".repeat((1 << 20) / ENTRIES_PER_MEGABYTE));
        await(topics.create("archive", Map.of()));
        for (int i = 0; i < megabytes; i++) {
            awaitAll(Stream.generate(() -> topics.push("archive", message)).limit(ENTRIES_PER_MEGABYTE));
        }
        return () -> {
            for (int left = megabytes * ENTRIES_PER_MEGABYTE; left > 0; ) {
                List<Entry> entries = await(topics.list("archive", ENTRIES_PER_MEGABYTE));
                left -= await(topics.trim(
                        "archive",
                        entries.get(0).marker(),
                        entries.get(entries.size() - 1).marker()));
            }
            await(topics.delete("archive"));
        };
    }

    @Override
    public Runnable join(int instances, boolean byKey) {
        String group = "g" + ++groups;
        Selector selector = byKey ? Selectors.byKey("/switchId") : Selectors.roundRobin();
        List<ListenerRegistration> all = IntStream.range(0, instances)
                .mapToObj(number -> requireNonNull(service)
                        .subscribe(PortStats.class)
                        .group(group)
                        .selector(selector)
                        .to(event -> {}))
                .toList();
        return () -> all.forEach(ListenerRegistration::unsubscribe);
    }

    private void start(NotificationBrokerImpl broker, Path folder) {
        service = Brokers.service(broker);
        node = Brokers.storage(broker, folder);
        data = node.data("bench");
        commit();
    }

    private DataTransaction transaction() {
        return requireNonNull(data).newTransaction();
    }

    private static void awaitAll(Stream<? extends CompletionStage<?>> stages) {
        stages.toList().forEach(Brokers::await);
    }
}
