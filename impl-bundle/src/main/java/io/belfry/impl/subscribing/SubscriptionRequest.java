package io.belfry.impl.subscribing;

import io.belfry.api.Listener;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Overflow;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.impl.delivery.AsyncOptions;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Policy;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.EventObserver;
import io.belfry.model.internal.EventReader;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an application asks for, checked as far as that can be done without the registry.
 *
 * @param group null for the default name
 * @param capacity zero for the broker's setting
 * @param concurrency how many stages its listener may have open; zero unless that is asynchronous
 */
record SubscriptionRequest(
        String bundle,
        @Nullable String group,
        Selector selector,
        NotificationFilter filter,
        Overflow overflow,
        int capacity,
        int concurrency,
        @Nullable EventKey latestBy,
        OwnerListeners owners,
        Object listener,
        List<? extends ListenerSpec<?>> callbacks,
        boolean data) {
    private static final int MAX_GROUP_LENGTH = 512;

    /** A lambda's class is named after the class that declares it, with a tail that differs from run to run. */
    private static final Pattern GENERATED_TAIL = Pattern.compile("\\$\\$Lambda.*");

    static <T extends Notification> SubscriptionRequest of(ChangeRouter.Applicant<T> applicant, ClassLoader loader) {
        EventReader<Notification> sent = EventReader.of(Notification.class, loader);
        TypedCallback<T> callback = new TypedCallback<>(
                List.of(applicant.topic()),
                event -> applicant.resolver().apply(sent.read(event)),
                (notification, event) -> applicant.call().apply(notification));
        String group = applicant.group();
        return new SubscriptionRequest(
                applicant.bundle(),
                group == null ? null : checkGroup(group),
                applicant.selector(),
                NotificationFilter.any(),
                Overflow.WAIT,
                applicant.capacity() == 0 ? 0 : QueueShape.checkCapacity(applicant.capacity()),
                stagesOf(applicant.async(), applicant.concurrency()),
                null,
                applicant.owners(),
                applicant.listener(),
                List.of(callback),
                true);
    }

    /** The concurrency of a request, from what its builder was told, or zero if nothing. */
    static int stagesOf(boolean async, int asked) {
        refuseIf(
                !async && asked != 0,
                "Only an asynchronous listener has a concurrency, since any other is called by one thread at a time. Use toAsync.");
        if (!async) {
            return 0;
        }
        return asked == 0 ? AsyncOptions.DEFAULT_CONCURRENCY : AsyncOptions.checkConcurrency(asked);
    }

    static String checkGroup(String name) {
        if (name.isBlank()
                || name.length() > MAX_GROUP_LENGTH
                || name.codePoints().anyMatch(SubscriptionRequest::isUnprintable)) {
            throw new IllegalArgumentException(
                    "A group's name has 1 to " + MAX_GROUP_LENGTH + " characters, and no control character.");
        }
        return name;
    }

    static Selector checkSelector(Selector selector) {
        refuseIf(
                selector.equals(Selectors.leader()),
                "The policy leader is for data changes only. For notifications, use singleton.");
        refuseIf(
                selector.equals(Selectors.byKey()),
                "For notifications, by-key needs a JSON Pointer, as in by-key:/switchId.");
        return selector;
    }

    /** The same with another policy and filter. It throws if the subscription has state that could not pass to its successor. */
    SubscriptionRequest changedTo(Selector newSelector, NotificationFilter newFilter) {
        var next = new SubscriptionRequest(
                bundle,
                group,
                checkSelector(newSelector),
                newFilter,
                overflow,
                capacity,
                concurrency,
                latestBy,
                owners,
                listener,
                callbacks,
                data);
        boolean plain = !data && concurrency == 0 && callbacks.size() == 1 && owners.equals(OwnerListeners.NONE);
        if (!plain
                || Stream.of(this, next)
                        .map(each -> each.policy().kind())
                        .anyMatch(kind -> kind == Policy.Kind.CUSTOM || kind == Policy.Kind.EXCLUSIVE)) {
            throw new IllegalStateException(
                    "Only a plain listener can be changed: not a durable or asynchronous one, one with several methods or with handover callbacks, nor from or to exclusive or a custom selector. Subscribe anew, and then close this one.");
        }
        return next;
    }

    private static boolean isUnprintable(int codePoint) {
        return Character.isISOControl(codePoint) || Character.getType(codePoint) == Character.SURROGATE;
    }

    /** Throws an {@link IllegalArgumentException} if the options do not fit together. */
    void checkOptions() {
        Policy policy = policy();
        refuseIf(
                owners.handover() != null && policy.key() == null,
                "onHandover needs the policy by-key or owner, not " + policy.word() + ".");
        refuseIf(
                owners.activation() != null && (!policy.hasOwners() || policy.key() != null),
                "onActivation needs the policy singleton or exclusive, not " + policy.word() + ".");
        refuseIf(
                callbacks.size() > 1 && (policy.followsClaims() || !owners.equals(OwnerListeners.NONE)),
                "Each method of a ModelListener is a group of its own, whose owners change apart from the others'. Subscribe one listener to a common supertype.");
        refuseIf(
                policy.followsClaims() && role() == SubscriptionEntry.Role.OBSERVER,
                "A tail or a stream confirms nothing, and so cannot have the policy " + policy.word() + ".");
        refuseIf(
                latestBy != null && overflow == Overflow.DROP_OLDEST,
                "A queue that keeps the latest event of each key cannot also drop its oldest. Choose one of the two.");
    }

    private static void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalArgumentException(why);
        }
    }

    /** Who is told of missed events. A dropped data change is sent again, and so is not missed. */
    @Nullable
    Listener toldOfMisses() {
        return !data && listener instanceof Listener told ? told : null;
    }

    @Nullable
    AsyncOptions async() {
        EventKey key = policy().key();
        return concurrency == 0 ? null : new AsyncOptions(concurrency, key == null ? latestBy : key, latestBy);
    }

    SubscriptionEntry.Role role() {
        if (listener instanceof BindingRouter.Tap) {
            return SubscriptionEntry.Role.BINDING;
        }
        return listener instanceof EventObserver ? SubscriptionEntry.Role.OBSERVER : SubscriptionEntry.Role.LISTENER;
    }

    String groupName() {
        return group != null
                ? group
                : bundle + "/"
                        + GENERATED_TAIL.matcher(listener.getClass().getName()).replaceFirst("");
    }

    Policy policy() {
        return Policy.of(Selectors.wordOf(selector).orElse(SubscriptionEntry.CUSTOM), data);
    }

    /** The filter as the registry carries it. Throws if it cannot be compiled. */
    String filterJson() {
        if (filter.equals(NotificationFilter.any())) {
            return "";
        }
        CompiledFilter.compile(filter);
        return CompiledFilter.toJson(filter);
    }

    GroupKey keyOf(ListenerSpec<?> callback) {
        return new GroupKey(groupName(), callback.types().get(0), data, role() == SubscriptionEntry.Role.OBSERVER);
    }
}
