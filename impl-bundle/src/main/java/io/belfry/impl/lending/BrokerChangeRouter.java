package io.belfry.impl.lending;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Notification;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.delivery.Subscription;
import io.belfry.impl.handover.KeyedOwner;
import io.belfry.impl.handover.LocalOwners;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.impl.publishing.PendingPublishes;
import io.belfry.impl.publishing.StoredEventSender;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.subscribing.BrokerClient;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives storage its subscriptions and deliveries from the broker's own parts. */
public record BrokerChangeRouter(
        Facilities facilities,
        RoutingUpdater routes,
        LocalInstances localInstances,
        StoredEventSender sender,
        PendingPublishes pendingPublishes,
        LocalOwners owners,
        BrokerClient client)
        implements ChangeRouter {

    @Override
    public long changes() {
        return pendingPublishes.changes();
    }

    @Override
    public <T extends Notification> Seat seat(Applicant<T> applicant) {
        ListenerRegistration registration = client.seat(applicant);
        GroupKey key = keyOf(new Audience(registration.group(), applicant.topic()));
        GroupInstance instance = Stream.ofNullable(routes.table().group(key))
                .flatMap(group -> group.newestFirst().stream())
                .filter(each -> each.id().equals(registration.id()))
                .findAny()
                .orElse(null);
        LocalInstance localInstance =
                instance == null ? null : localInstances.get(instance.entry().number());
        if (instance == null || localInstance == null) {
            throw new IllegalStateException("The broker has stopped, so nothing was registered.");
        }
        return new Taken(
                this,
                registration,
                key,
                instance,
                localInstance.subscription(),
                owners.get(key, instance.entry().number()));
    }

    @Override
    public Optional<String> policyOf(Audience audience) {
        return Optional.ofNullable(routes.table().group(keyOf(audience)))
                .map(group -> group.policy().word());
    }

    @Override
    public void hand(Audience audience, JsonNotification event, Consumer<Boolean> whenSettled) {
        sender.send(keyOf(audience), event, whenSettled);
    }

    private Stream<GroupInstance> instancesOf(GroupKey key) {
        return routes.table().instancesOf(key);
    }

    private boolean followsLease(GroupKey key) {
        Group group = routes.table().group(key);
        return group != null && group.policy().kind() == Policy.Kind.EXCLUSIVE;
    }

    private static GroupKey keyOf(Audience audience) {
        return new GroupKey(audience.group(), audience.topic(), true, false);
    }

    private record Taken(
            BrokerChangeRouter router,
            ListenerRegistration registration,
            GroupKey key,
            GroupInstance instance,
            Subscription subscription,
            @Nullable KeyedOwner owner)
            implements Seat {
        @Override
        public int capacity() {
            return subscription.shape().capacity();
        }

        @Override
        public long maxBytes() {
            return MemoryBudget.narrow(
                    subscription.shape().maxBytes(), router.facilities.memory().share());
        }

        @Override
        public long activeTerm() {
            boolean chosen =
                    instance.policy().kind() == Policy.Kind.EXCLUSIVE || (isOldest() && !router.followsLease(key));
            if (!chosen) {
                return 0;
            }
            return owner == null ? 1 : owner.activeTerm();
        }

        private boolean isOldest() {
            return router.instancesOf(key)
                    .filter(GroupInstance::isReachable)
                    .limit(1)
                    .anyMatch(instance::equals);
        }

        @Override
        public void deliver(Notification event, Runnable whenDone) {
            router.facilities.counters().increment(Counter.CHOSEN);
            subscription.enqueue(router.sender.budgetedOf(event), 1, new CopySource() {
                @Override
                public void settle(int slots, DeliveryOutcome outcome) {
                    whenDone.run();
                }

                @Override
                public boolean insists() {
                    return true;
                }
            });
        }

        @Override
        public String id() {
            return registration.id();
        }

        @Override
        public String group() {
            return registration.group();
        }

        @Override
        public CompletionStage<Void> spread() {
            return registration.spread();
        }

        @Override
        public CompletionStage<Void> claim(Collection<String> keys) {
            return registration.claim(keys);
        }

        @Override
        public CompletionStage<Void> release(Collection<String> keys) {
            return registration.release(keys);
        }

        @Override
        public void close() {
            registration.close();
        }

        @Override
        public void unsubscribe() {
            registration.unsubscribe();
        }
    }
}
