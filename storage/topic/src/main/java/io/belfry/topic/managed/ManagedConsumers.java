package io.belfry.topic.managed;

import static java.util.Objects.requireNonNull;

import io.belfry.api.AsyncListener;
import io.belfry.api.Notification;
import io.belfry.api.Registration;
import io.belfry.api.queue.ConsumerBuilder;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Values;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.RateLimitedLog;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.routing.PushQueue;
import io.belfry.topic.routing.TopicRouter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/** The consumers that this member runs for its applications. Safe for any thread. */
public final class ManagedConsumers {
    private static final int MAX_CONSUMERS = 1000;
    private static final int MAX_CONCURRENCY = 1000;

    private final TopicRouter router;
    private final PushQueue pushes;
    private final MemoryAccount memory;
    private final RateLimitedLog warnings;
    private final Set<ManagedConsumer> running = new LinkedHashSet<>();

    private boolean closed;

    public ManagedConsumers(TopicRouter router, PushQueue pushes, MemoryAccount memory, RateLimitedLog warnings) {
        this.pushes = pushes;
        this.router = router;
        this.memory = memory;
        this.warnings = warnings;
    }

    public <T> ConsumerBuilder<T> builder(BundleScope scope, TopicService topics, String topic, Class<T> type) {
        Declarations.checked(() -> TopicChecks.topic(topic));
        if (type == Entry.class) {
            return new Builder<>(scope, topics, topic, type::cast);
        }
        if (Notification.class.isAssignableFrom(type)) {
            Values.requireAnyMapped(type);
        } else {
            Values.requireMapped(type);
        }
        return new Builder<>(scope, topics, topic, entry -> entry.value(type));
    }

    public List<String> problems() {
        return all().stream().flatMap(consumer -> consumer.problem().stream()).toList();
    }

    /** Whether no handler is at work, and no entry waits to be deleted. */
    public boolean isIdle() {
        return all().stream().allMatch(ManagedConsumer::isIdle);
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        List<ManagedConsumer> open = all();
        open.forEach(ManagedConsumer::end);
        open.forEach(ManagedConsumer::awaitEnd);
    }

    private synchronized List<ManagedConsumer> all() {
        return List.copyOf(running);
    }

    private synchronized Registration start(BundleScope scope, EntryLeases leases, EntryHandler handler) {
        if (closed || running.size() >= MAX_CONSUMERS) {
            throw new IllegalStateException(
                    (closed ? "The topics have stopped" : "This member already runs " + MAX_CONSUMERS + " consumers")
                            + ", so nothing was started.");
        }
        ManagedConsumer consumer = new ManagedConsumer(
                scope.bundle(), leases, handler, router.proposer().platform(), warnings, ended -> {
                    scope.remove(ended);
                    synchronized (this) {
                        running.remove(ended);
                    }
                });
        scope.add(consumer);
        running.add(consumer);
        consumer.start();
        return consumer;
    }

    private final class Builder<T> implements ConsumerBuilder<T> {
        private final BundleScope scope;
        private final TopicService topics;
        private final String topic;
        private final Function<Entry, T> reader;

        private int concurrency = 1;

        Builder(BundleScope scope, TopicService topics, String topic, Function<Entry, T> reader) {
            this.scope = scope;
            this.topics = topics;
            this.topic = topic;
            this.reader = reader;
        }

        @Override
        public ConsumerBuilder<T> concurrency(int entries) {
            if (entries < 1 || entries > MAX_CONCURRENCY) {
                throw new IllegalArgumentException(
                        "A consumer handles 1 to " + MAX_CONCURRENCY + " entries at once, not " + entries + ".");
            }
            concurrency = entries;
            return this;
        }

        @Override
        public Registration to(Consumer<? super T> handler) {
            requireNonNull(handler, "handler");
            return start(true, entry -> {
                handler.accept(reader.apply(entry));
                return CompletableFuture.completedFuture(0);
            });
        }

        @Override
        public Registration toAsync(AsyncListener<? super T> handler) {
            requireNonNull(handler, "handler");
            return start(false, entry -> handler.handle(reader.apply(entry)));
        }

        private Registration start(boolean blocks, Function<Entry, CompletionStage<?>> call) {
            return ManagedConsumers.this.start(
                    scope,
                    new EntryLeases(topics, router, pushes, memory, topic),
                    new EntryHandler(router.proposer().platform(), concurrency, blocks, call));
        }
    }
}
