package io.belfry.impl.subscribing;

import io.belfry.api.InterestListener;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MemberClaims;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Receipt;
import io.belfry.api.Registration;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.impl.publishing.EventPublisher;
import io.belfry.model.internal.EventKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The broker as one bundle sees it. Closing it ends that bundle's registrations. Safe for any thread. */
public final class BrokerClient implements NotificationProviderService, AutoCloseable {
    private final String name;
    private final ClassLoader loader;
    private final EventPublisher publisher;
    private final Subscriptions subscriptions;
    private final Interests interests;
    private final Consumer<BrokerClient> onClose;
    private final Set<TwoStepRegistration> enrolments = new LinkedHashSet<>();
    private boolean closed;

    public BrokerClient(
            String name,
            ClassLoader loader,
            EventPublisher publisher,
            Subscriptions subscriptions,
            Interests interests,
            Consumer<BrokerClient> onClose) {
        this.name = name;
        this.loader = loader;
        this.publisher = publisher;
        this.subscriptions = subscriptions;
        this.interests = interests;
        this.onClose = onClose;
    }

    @Override
    public void publish(Notification notification) {
        publisher.publish(notification, true);
    }

    @Override
    public CompletionStage<Receipt> publish(Notification notification, MessageProperties properties) {
        return publisher.publish(notification, properties, true);
    }

    @Override
    public boolean offer(Notification notification) {
        return publisher.publish(notification, false);
    }

    @Override
    public CompletionStage<Receipt> offer(Notification notification, MessageProperties properties) {
        return publisher.publish(notification, properties, false);
    }

    @Override
    public <T extends Notification> SubscriptionBuilder<T> subscribe(Class<T> type) {
        return new SubscriptionBuilderImpl<>(this, type, null);
    }

    @Override
    public SubscriptionBuilder<JsonNotification> subscribe(String type) {
        int star = type.indexOf('*');
        if (star >= 0 && star < type.length() - 1) {
            throw new IllegalArgumentException(
                    "\"" + type + "\" has a * before its end. Give a type's name, or a prefix that ends in *.");
        }
        if (star != 0) {
            checkName(star < 0 ? type : type.substring(0, star));
        }
        return new SubscriptionBuilderImpl<>(this, JsonNotification.class, type);
    }

    @Override
    public Registration registerInterestListener(Class<? extends Notification> type, InterestListener listener) {
        return enrol(() -> interests.watch(EventKind.of(type), listener, this::forget));
    }

    @Override
    public Registration registerInterestListener(String type, InterestListener listener) {
        checkName(type);
        return enrol(() -> interests.watch(EventKind.named(type), listener, this::forget));
    }

    @Override
    public MemberClaims memberClaims(String field) {
        return enrol(() -> subscriptions.memberClaims().open(field, this::forget));
    }

    @Override
    public void close() {
        closeAll(List.of(this));
    }

    /** Closes several with one wait for the calls that are under way. */
    public static void closeAll(List<BrokerClient> clients) {
        List<TwoStepRegistration> all = new ArrayList<>();
        for (BrokerClient client : clients) {
            synchronized (client) {
                client.closed = true;
                all.addAll(client.enrolments);
            }
            client.onClose.accept(client);
        }
        TwoStepRegistration.closeAll(all);
    }

    /** Subscribes on behalf of storage, for the applicant's bundle. */
    public ListenerRegistration seat(ChangeRouter.Applicant<?> applicant) {
        return register(SubscriptionRequest.of(applicant, loader));
    }

    /** Starts a tap on behalf of storage. */
    public BindingRouter.Tap tap() {
        return new SharedInbox(this, subscriptions.sharedInbox());
    }

    String name() {
        return name;
    }

    ClassLoader loader() {
        return loader;
    }

    boolean hasOtherMembers() {
        return subscriptions.hasOtherMembers();
    }

    ListenerRegistration register(SubscriptionRequest request) {
        return register(request, null);
    }

    ListenerRegistration register(SubscriptionRequest request, @Nullable Inbox shared) {
        return enrol(() -> subscriptions.register(request, shared, this::forget));
    }

    private synchronized <E extends TwoStepRegistration> E enrol(Supplier<E> making) {
        if (closed) {
            throw new IllegalStateException(
                    "The broker has stopped, or " + name + " has released it, so nothing was registered.");
        }
        E enrolment = making.get();
        enrolments.add(enrolment);
        return enrolment;
    }

    private synchronized void forget(TwoStepRegistration enrolment) {
        enrolments.remove(enrolment);
    }

    /** Checks a type's name by making an event of it, so that the rule for names stays in one place. */
    private static void checkName(String type) {
        JsonNotification.of(type, Map.of());
    }
}
