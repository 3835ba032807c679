package io.belfry.testkit.internal.workload;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.TestTopic;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;

/** Fills the topics, and notes their accounts. */
public final class Messages {
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();
    private static final int MAX_PEEK = 1000;

    private final TopicService topics;
    private final NotificationProviderService broker;
    private final Journal journal;
    private final BooleanSupplier ready;
    private volatile int stored;
    private volatile boolean inspected;

    public Messages(TopicService topics, NotificationProviderService broker, Journal journal, BooleanSupplier ready) {
        this.topics = topics;
        this.broker = broker;
        this.journal = journal;
        this.ready = ready;
    }

    public CompletionStage<?> send(TestTopic topic) {
        long id = journal.begin(call -> new QueueFact.Enqueue(call, topic));
        return Refusals.noted(
                journal,
                id,
                topics.push(topic == TestTopic.LETTERS ? TestTopic.SPOILED : topic.word(), Message.of(topic.body(id))),
                entry -> new Fact.Done(id));
    }

    /** Sends a message to the vault topic, unless it is close to holding more than one inspection can read. */
    public CompletionStage<?> store() {
        return stored < MAX_PEEK * 3 / 4 ? send(TestTopic.VAULT) : CompletableFuture.completedFuture(null);
    }

    /** Receives entries and leaves them visible, so that the next receive makes dead letters of them, in their order. */
    public CompletionStage<?> spoil() {
        return topics.list(TestTopic.SPOILED, MAX_PEEK, ListOptions.defaults().withVisibilityTimeout(Duration.ZERO));
    }

    public CompletionStage<?> raiseAlarm() {
        long id = journal.begin(call -> new QueueFact.Enqueue(call, TestTopic.ALARMS));
        return Refusals.noted(
                journal,
                id,
                broker.publish(new Alarm(TestTopic.ALARMS.body(id)), CONFIRMED),
                receipt -> new Fact.Done(id));
    }

    public CompletionStage<Void> noteTotals() {
        return topics.topics().thenAccept(views -> {
            for (TestTopic topic : TestTopic.values()) {
                views.stream()
                        .filter(view -> view.name().equals(topic.word()) && view.isAvailable())
                        .forEach(view -> journal.note(totals(topic, view)));
            }
        });
    }

    /** Parts are checked only as they are read, so this is what finds damage after a start. */
    public void inspectOnce() {
        if (!inspected && ready.getAsBoolean()) {
            inspected = true;
            var unused = inspect().whenComplete((done, failure) -> inspected = failure == null);
        }
    }

    public CompletionStage<Void> inspect() {
        String vault = TestTopic.VAULT.word();
        return topics.peek(vault, MAX_PEEK)
                .thenCompose(entries -> topics.meta(vault).thenAccept(view -> {
                    stored = entries.size();
                    journal.note(new QueueFact.Inspected(stored, digest(entries), String.join(" ", view.problems())));
                }));
    }

    private int digest(List<Entry> entries) {
        return entries.stream()
                .map(entry -> entry.id() + TopicReader.messageOf(TestTopic.VAULT, entry, journal))
                .toList()
                .hashCode();
    }

    private static QueueFact totals(TestTopic topic, TopicView view) {
        return new QueueFact.Totals(
                topic,
                view.pushed(),
                view.visible() + view.leased(),
                view.deleted(),
                view.expired() + view.dropped() + view.deadLettered());
    }
}
