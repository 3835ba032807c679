package io.belfry.api;

import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Publishing and subscribing, as an OSGi service. Every method is safe for any thread.
 *
 * <pre>{@code
 * record LinkDown(String switchId, int port) implements Notification {}
 *
 * broker.subscribe(LinkDown.class).group("path-repair").selector(Selectors.byKey("/switchId")).to(this::reroute);
 * broker.publish(new LinkDown("openflow:7", 3));
 * }</pre>
 *
 * <p>Filters and selectors run on the caller's thread. An instance gets the events of one thread, priority and
 * guarantee in the order of publishing. A receipt's dependent actions run on the caller's thread or one of Belfry's
 * callback threads, never the network's.
 */
@ProviderType
public interface NotificationProviderService extends NotificationService {
    /**
     * Publishes at most once, with normal priority. This is the cheapest way. It waits while a chosen queue is full,
     * as {@link Overflow#WAIT} describes; an interrupt ends the wait. Whatever is lost is counted and logged.
     *
     * @throws IllegalStateException if the broker has stopped
     */
    void publish(Notification notification);

    /**
     * Publishes with a receipt. At most once, it waits as {@link #publish(Notification)} does, and the receipt
     * completes when each copy is queued on this member or encoded. At least once, it waits only while too many bytes
     * are unconfirmed, and the receipt completes when every chosen listener has returned.
     *
     * @return the receipt, which fails with a {@link PublishException}
     */
    CompletionStage<Receipt> publish(Notification notification, MessageProperties properties);

    /**
     * Like {@link #publish(Notification)}, but never waits. A full queue loses the event, counted; the other chosen
     * instances still get it.
     *
     * @return false if a chosen instance lost the event
     */
    boolean offer(Notification notification);

    /**
     * Like {@link #publish(Notification, MessageProperties)}, but never waits. At most once, the receipt counts the
     * full queues as dropped. At least once, it is refused while too many bytes are unconfirmed.
     */
    CompletionStage<Receipt> offer(Notification notification, MessageProperties properties);

    /** Follows whether any subscription in the cluster matches a class, directly, by a supertype or by a prefix. */
    Registration registerInterestListener(Class<? extends Notification> type, InterestListener listener);

    /** Follows whether any subscription in the cluster matches a type's name. */
    Registration registerInterestListener(String type, InterestListener listener);

    /**
     * Holds keys for every subscription on this member, present or later, whose policy is {@link Selectors#owner} with a pointer
     * that ends in the given field. So {@code node-id} serves {@code owner:/node-id} and {@code owner:/keys/node-id}.
     */
    MemberClaims memberClaims(String field);
}
