package io.belfry.itests.probe.client;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A soak's churn: a topic, a type, a group and a watch whose names never come again. */
final class NameChurn {
    private final NotificationProviderService broker;
    private final DataBroker data;
    private final TopicService topics;
    private final String prefix;
    private CompletableFuture<?> last = CompletableFuture.allOf();

    NameChurn(NotificationProviderService broker, DataBroker data, TopicService topics, int host) {
        this.broker = broker;
        this.data = data;
        this.topics = topics;
        prefix = "passing-" + host + "-";
    }

    CompletionStage<?> comeAndGo() {
        if (!last.isDone()) {
            return CompletableFuture.allOf();
        }
        long number = System.nanoTime();
        String name = prefix + number;
        ListenerRegistration listener =
                broker.subscribe(name).group(name).selector(Selectors.all()).to(event -> {});
        ListenerRegistration watch = data.watch(LogicalDatastoreType.OPERATIONAL, PathPattern.parse("/" + name))
                .group(name)
                .selector(Selectors.all())
                .to(event -> {});
        last = topics.create(name, Map.of())
                .thenCompose(made -> topics.bind(name, name, NotificationFilter.any()))
                .thenRun(() -> broker.offer(JsonNotification.of(name, Map.of())))
                .thenCompose(done -> topics.push(name, Message.of(name)))
                .thenCompose(id -> topics.list(name, 1))
                .thenCompose(entries -> deleteUpTo(number))
                .whenComplete((done, failure) -> {
                    listener.close();
                    watch.close();
                })
                .toCompletableFuture();
        return last;
    }

    /** Deletes this host's topics up to a number: also an earlier client's leftovers, but not those of a successor that has started. */
    private CompletionStage<Void> deleteUpTo(long number) {
        return topics.topics()
                .thenCompose(all -> CompletableFuture.allOf(all.stream()
                        .filter(topic -> topic.name().startsWith(prefix))
                        .filter(topic -> Long.parseLong(topic.name().substring(prefix.length())) <= number)
                        .map(topic -> topics.delete(topic.name()).toCompletableFuture())
                        .toArray(CompletableFuture<?>[]::new)));
    }
}
