package io.belfry.impl.subscribing;

import io.belfry.api.JsonNotification;
import io.belfry.api.Overflow;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.internal.ClusterState;
import io.belfry.impl.internal.DurableStore;
import io.belfry.impl.publishing.StoredEventSender;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.GroupQueues;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Ownership;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventKey;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This member's instances of durable groups, each of which reads its group's topic while storage runs. Safe for any thread. */
public final class DurableInstances implements DurableStore.Groups {
    private static final Logger LOG = LoggerFactory.getLogger(DurableInstances.class);

    private final GlobalSubscriptionRegistry registry;
    private final RoutingUpdater routes;
    private final GroupQueues queues;
    private final StoredEventSender sender;
    private final Set<Instance> instances = new LinkedHashSet<>();
    private @Nullable DurableStore store;

    public DurableInstances(
            GlobalSubscriptionRegistry registry, RoutingUpdater routes, GroupQueues queues, StoredEventSender sender) {
        this.queues = queues;
        this.registry = registry;
        this.routes = routes;
        this.sender = sender;
    }

    final class Instance {
        private final DurableStore.Group group;
        private final GroupKey key;
        private final CompletableFuture<Void> declared = new CompletableFuture<>();
        private final AtomicInteger unclaimed = new AtomicInteger();
        private DurableStore.@Nullable Reading reading;

        private Instance(DurableStore.Group group, GroupKey key) {
            this.group = group;
            this.key = key;
        }

        CompletionStage<Void> declared() {
            return declared;
        }

        void end() {
            synchronized (DurableInstances.this) {
                instances.remove(this);
                read(null);
            }
            declared.completeExceptionally(new IllegalStateException("The subscription has ended."));
        }

        private void read(@Nullable DurableStore from) {
            if (reading != null) {
                reading.end();
                reading = null;
            }
            if (from != null) {
                reading = from.read(group, this::relay);
                var unused = reading.declared().whenComplete((done, failure) -> {
                    if (failure == null) {
                        declared.complete(null);
                    } else {
                        declared.completeExceptionally(failure);
                    }
                });
            }
        }

        private CompletionStage<?> relay(String line, String className) {
            CompletableFuture<Void> heard = new CompletableFuture<>();
            if (isUnclaimed(line, className)) {
                var unused = heard.whenComplete((done, failure) -> unclaimed.decrementAndGet());
                // The others go back to the topic, so that claimed keys always find room.
                if (unclaimed.incrementAndGet() > DurableStore.RELAYED / 2) {
                    heard.completeExceptionally(failureOf(line, className));
                    return heard;
                }
            }
            send(line, className, heard);
            return heard;
        }

        private boolean isUnclaimed(String line, String className) {
            OwnerQueue owners = queues.ownersOf(key);
            if (owners == null || owners.current().policy().kind() != Policy.Kind.OWNER) {
                return false;
            }
            Ownership now = owners.current();
            BrokerEvent event =
                    sender.budgetedOf(envelopeOf(line, className, now.policy())).event();
            return now.claimerOf(now.policy().claimKey(event)) == null;
        }

        private DurableStore.RelayException failureOf(String line, String className) {
            return new DurableStore.RelayException("No instance of the durable group " + key.name()
                    + (isUnclaimed(line, className)
                            ? " has claimed its key."
                            : " has handled it. The log of the member that had it says why."));
        }

        /** An event that came back because the group's instances have changed goes again at once, and is no failure. */
        private void send(String line, String className, CompletableFuture<Void> heard) {
            Group present = routes.table().group(key);
            sender.send(key, envelopeOf(line, className, present == null ? null : present.policy()), confirmed -> {
                if (confirmed) {
                    heard.complete(null);
                } else if (!Objects.equals(present, routes.table().group(key))) {
                    send(line, className, heard);
                } else {
                    heard.completeExceptionally(failureOf(line, className));
                }
            });
        }
    }

    @Override
    public boolean hasInstance(String name, String type) {
        return routes.table()
                .instancesOf(new GroupKey(name, DurableCallback.typeOf(type), true, false))
                .anyMatch(instance -> !instance.isVacant() && instance.isReachable());
    }

    @Override
    public synchronized void use(@Nullable DurableStore next) {
        store = next;
        for (Instance instance : instances) {
            try {
                instance.read(next);
            } catch (IllegalArgumentException | IllegalStateException e) {
                LOG.error("The durable group {} gets no events here. {}", instance.key.name(), e.getMessage());
            }
        }
    }

    /** Throws unless a subscription can be durable, here and now. */
    synchronized void check(SubscriptionRequest request, DurableCallback<?> callback) {
        Policy policy = request.policy();
        if (!policy.picks() || policy.kind() == Policy.Kind.CUSTOM) {
            throw new IllegalArgumentException(
                    "The policy " + policy.word()
                            + " cannot be durable, since a stored event is deleted once one instance has it, on whichever member. Use one, round-robin, least-loaded, by-key, owner, singleton or exclusive; or give each reader a group of its own.");
        }
        if (request.latestBy() != null || request.overflow() != Overflow.WAIT) {
            throw new IllegalArgumentException(
                    "A durable group keeps every event, so it can neither drop any nor keep only the latest.");
        }
        CompiledFilter.compile(callback.filter());
        if (store == null && !registry.expectsStorage()) {
            throw new IllegalStateException(
                    "A durable group keeps its events in a topic, and this member has no storage. Install the feature belfry-queue.");
        }
        registry.statuses().forEach((member, status) -> {
            if (status.level() < ClusterState.LEVEL) {
                throw new IllegalStateException(
                        "Member " + member + " runs a release that has no durable groups. Upgrade it first.");
            }
        });
    }

    synchronized Instance add(SubscriptionRequest request, DurableCallback<?> callback, GroupKey key) {
        Instance instance = new Instance(
                new DurableStore.Group(
                        request.bundle(),
                        key.name(),
                        callback.listener().types(),
                        callback.filter(),
                        pointerOf(request.policy())),
                key);
        instance.read(store);
        instances.add(instance);
        return instance;
    }

    private static JsonNotification envelopeOf(String line, String className, @Nullable Policy policy) {
        String pointer = policy == null ? "" : pointerOf(policy);
        try {
            return DurableCallback.envelopeOf(line, className, pointer.startsWith("/") ? EventKey.at(pointer) : null);
        } catch (IllegalArgumentException e) {
            throw new DurableStore.RelayException("It is not an event.");
        }
    }

    /** What keeps a group's events in order: their key, or one key for all under a policy with one active instance. */
    private static String pointerOf(Policy policy) {
        if (policy.key() != null) {
            return policy.word().substring(policy.word().indexOf(':') + 1);
        }
        return policy.hasOwners() ? "*" : "";
    }
}
