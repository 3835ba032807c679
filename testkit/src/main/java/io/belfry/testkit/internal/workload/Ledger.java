package io.belfry.testkit.internal.workload;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Values;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.LedgerFact;
import io.belfry.testkit.internal.history.LedgerFact.Reader;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Pushes keyed messages more than once and publishes keyed events, which two consumers and a durable group take. A few handlers fail. */
public final class Ledger {
    public static final String TOPIC = "ledger";

    private static final String EVEN = "ledger-even";
    private static final int KEYS = 4;
    private static final int CONCURRENCY = 4;
    private static final int FAIL_ONE_IN = 30;
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    /** A message, and an event. */
    public record Posting(long id, int key) implements Notification {}

    private final TopicService topics;
    private final NotificationProviderService broker;
    private final Journal journal;
    private final Random random;

    public Ledger(
            TopicService topics, NotificationProviderService broker, Journal journal, Random random, int partitions) {
        this.topics = topics;
        this.broker = broker;
        this.journal = journal;
        this.random = random;
        var unusedTopic = topics.declare(
                TOPIC,
                Map.of(
                        TopicAttributes.PARTITIONS,
                        Integer.toString(partitions),
                        TopicAttributes.REPLAY_PERIOD,
                        "5",
                        TopicAttributes.VISIBILITY_TIMEOUT,
                        "3",
                        TopicAttributes.MAX_PART_SIZE,
                        "4096"));
        var unusedConsumer = topics.declareConsumer(
                TOPIC,
                EVEN,
                ConsumerOptions.defaults()
                        .withFilter(NotificationFilter.builder()
                                .payload("/key", "[02]")
                                .build()));
        consume(TOPIC, Reader.ALL);
        consume(EVEN, Reader.EVEN);
        broker.subscribe(Posting.class)
                .group(TOPIC)
                .selector(Selectors.byKey("/key"))
                .durable()
                .toAsync(posting -> take(Reader.DURABLE, posting, ""));
    }

    /** A few of one key, so that they are on their way together. */
    public CompletionStage<?> work() {
        int key = random.nextInt(KEYS);
        boolean event = random.nextBoolean();
        return CompletableFuture.allOf(Stream.generate(() -> append(key, event).toCompletableFuture())
                .limit(1 + random.nextInt(4))
                .toArray(CompletableFuture<?>[]::new));
    }

    private CompletionStage<?> append(int key, boolean event) {
        long id = journal.begin(call -> new LedgerFact.Append(call, key, event));
        Posting posting = new Posting(id, key);
        if (event) {
            return Refusals.noted(journal, id, broker.offer(posting, CONFIRMED), receipt -> new Fact.Done(id));
        }
        Message message =
                Message.of(Values.bodyOf(posting)).withKey("key-" + key).withDeduplicationId("posting-" + id);
        return Refusals.noted(journal, id, push(id, message), entry -> new Fact.Done(id))
                .handle((entry, failure) -> id)
                .thenCompose(tried -> push(id, message));
    }

    private CompletionStage<String> push(long id, Message message) {
        return topics.push(TOPIC, message).thenApply(entry -> {
            journal.note(new LedgerFact.Stored(id, entry));
            return entry;
        });
    }

    private void consume(String consumer, Reader reader) {
        topics.consume(consumer, Entry.class)
                .concurrency(CONCURRENCY)
                .toAsync(entry -> take(reader, entry.value(Posting.class), entry.id()));
    }

    private CompletionStage<?> take(Reader reader, Posting posting, String entry) {
        if (random.nextInt(FAIL_ONE_IN) == 0) {
            return CompletableFuture.failedFuture(new IllegalStateException("A flaky handler"));
        }
        journal.note(new LedgerFact.Took(reader, posting.id(), entry));
        return CompletableFuture.completedFuture(posting);
    }
}
