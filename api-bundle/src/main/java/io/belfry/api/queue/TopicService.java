package io.belfry.api.queue;

import io.belfry.api.NotificationFilter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Topics and their consumers, as an OSGi service. A topic stores each entry once, and each of its consumers is a Message FIFO over
 * those. The calls that take or delete entries name a consumer; the one that is made with a topic has the topic's name.
 *
 * <pre>{@code
 * topics.declare("tickets", Map.of());
 * topics.consume("tickets", Ticket.class).concurrency(4).to(this::open);
 *
 * topics.push("tickets", new Ticket("core-1", "fan"));
 * }</pre>
 *
 * <p>Every method is safe for any thread, and waits only while 32 MiB of this member's calls are open. A stage completes
 * once a majority of the voters has synced the change, or, for a read, with all that was committed before the call.
 * Unless a method says otherwise, a refusal fails the stage with a {@link QueueException}. Dependent actions run on the caller's thread or one of
 * Belfry's callback threads. One thread's pushes take effect in the order of its calls.
 */
@ProviderType
public interface TopicService {
    /**
     * Creates a topic with its FIFO or, if it exists, {@linkplain #update updates} it.
     *
     * @param topic 1 to 80 letters, digits, {@code -} and {@code _}, which may end in {@code .fifo}
     * @param attributes by the names in {@link TopicAttributes}
     */
    CompletionStage<TopicView> create(String topic, Map<String, String> attributes);

    /** Like {@link #create(String, Map)}, with the FIFO's four settings. The times count in whole seconds. */
    CompletionStage<TopicView> create(
            String topic, int maxPartSize, int maxEntrySize, Duration visibilityTimeout, Duration retentionPeriod);

    /**
     * Like {@link #create(String, Map)}, but needs no leader yet: it is tried until it succeeds or the bundle stops, and health names what
     * keeps it from succeeding. This member's later calls find the topic, so there is no need to wait for the stage.
     *
     * @throws IllegalArgumentException if the name or an attribute is not allowed
     * @throws IllegalStateException if the topics have stopped, or too many declarations are waiting
     */
    CompletionStage<Void> declare(String topic, Map<String, String> attributes);

    /**
     * Like {@link #bind}, in the manner of {@link #declare}. At-least-once events that this member publishes after the call wait until it has
     * the binding. Those of other members are appended once the stage has completed.
     */
    CompletionStage<Void> declareBinding(String topic, String type, NotificationFilter filter);

    /** Sets the given attributes, all or none, and keeps the others. An empty value restores the default. */
    CompletionStage<TopicView> update(String topic, Map<String, String> attributes);

    /** Deletes a topic with its entries, consumers and bindings, and tells whether there was one. */
    CompletionStage<Boolean> delete(String topic);

    /** A topic's settings and size. */
    CompletionStage<TopicView> meta(String topic);

    /** Every topic, by name. */
    CompletionStage<List<TopicView>> topics();

    /**
     * Creates a consumer or, if the topic has it, sets the given options and keeps the others. It starts at the end, unless the options say otherwise.
     *
     * @param consumer as a topic's name, and unlike that of any topic or of another topic's consumer
     */
    CompletionStage<ConsumerView> createConsumer(String topic, String consumer, ConsumerOptions options);

    /** Like {@link #createConsumer}, in the manner of {@link #declare}. It starts at the topic's oldest entry, unless the options say otherwise. */
    CompletionStage<Void> declareConsumer(String topic, String consumer, ConsumerOptions options);

    /** Moves a consumer. It then has the topic's entries from there on, whether or not it has had them, and no others. Its leases end. */
    CompletionStage<ConsumerView> seek(String consumer, StartPoint point);

    /** Deletes a consumer with what it has yet to take, and tells whether there was one. That of a durable group takes its topic with it, and is refused while the group has an instance. */
    CompletionStage<Boolean> deleteConsumer(String consumer);

    /** A consumer's settings and lag. {@link TopicView#consumers} has all of a topic's. */
    CompletionStage<ConsumerView> consumer(String consumer);

    /**
     * Reads a topic's entries without a consumer, and changes nothing.
     *
     * @param max from 1 to 1,000, and it gives fewer once they hold 256 KiB; or 0, only to find the place
     * @param wait how long to wait at the end, at most 20 seconds
     */
    CompletionStage<Page> read(String topic, StartPoint from, int max, Duration wait);

    /**
     * Has the matching notifications of every member appended, each as one line of JSON. The stage completes once every
     * reachable member does so. Binding the same again changes nothing.
     *
     * @param type a type's name, or a prefix that ends in {@code *}
     */
    CompletionStage<Void> bind(String topic, String type, NotificationFilter filter);

    /** Ends the topic's bindings to a type, as it was written, and tells how many there were. */
    CompletionStage<Integer> unbind(String topic, String type);

    /** Appends one message, and gives its id. */
    CompletionStage<String> push(String topic, Message message);

    /** Appends a record as JSON, and gives its id. A notification gets its type beside it, as from a binding. */
    CompletionStage<String> push(String topic, Record value);

    /** Like {@link #push(String, Record)}, with a {@linkplain Message#withKey key}. */
    CompletionStage<String> push(String topic, String key, Record value);

    /** Appends up to 1,000 messages of 3 MiB together, all or none in each partition, and gives their ids. */
    CompletionStage<List<String>> push(String topic, List<Message> messages);

    /**
     * Starts a reader of a consumer that Belfry runs, whose handler gets each entry as {@link Entry#value a record}.
     *
     * @param type the record, or {@code Entry.class} for the entry itself
     * @throws IllegalArgumentException if the name is not allowed, or the record lacks a {@link io.belfry.api.ValueType}
     */
    <T> ConsumerBuilder<T> consume(String consumer, Class<T> type);

    /** Leases the oldest visible entries: at most {@code max}, from 1 to 1,000, and fewer once they hold 4 MiB. It passes over the keys of which another call holds an entry. */
    CompletionStage<List<Entry>> list(String consumer, int max);

    /** Like {@link #list(String, int)}, from the entry with this marker on. A topic that has had keys refuses that, since it would break their order. */
    CompletionStage<List<Entry>> list(String consumer, int max, String startMarker);

    /**
     * Like {@link #list(String, int)}, with options. It holds no thread while it waits; cancelling the stage's
     * {@link CompletionStage#toCompletableFuture future} ends the wait.
     */
    CompletionStage<List<Entry>> list(String consumer, int max, ListOptions options);

    /** Reads the oldest entries, leased or not, within the limits of {@link #list}, and changes nothing. */
    CompletionStage<List<Entry>> peek(String consumer, int max);

    /**
     * Deletes one listed entry, and tells whether it did. An outdated marker is no error: if the entry is gone or has
     * been listed again since, nothing is deleted.
     */
    CompletionStage<Boolean> trim(String consumer, String marker);

    /**
     * Deletes the entries from one marker to another, both included, and tells how many. Both must come from one
     * {@link #list}, in order. Only entries that were last leased by that call go, so another consumer's are safe.
     */
    CompletionStage<Integer> trim(String consumer, String startMarker, String endMarker);

    /** Does {@link #trim(String, String)} for up to 1,000 markers in one step, with a stage for each. */
    List<CompletionStage<Boolean>> trimEach(String consumer, List<String> markers);

    /** Has a lease end so long from now, at most 12 hours. Zero gives the entry back. */
    CompletionStage<Void> changeVisibility(String consumer, String marker, Duration timeout);

    /** Deletes all of a consumer's entries, leased or not, and tells how many. */
    CompletionStage<Long> purge(String consumer);
}
