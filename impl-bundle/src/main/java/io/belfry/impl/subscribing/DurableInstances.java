package io.belfry.impl.subscribing;

import io.belfry.api.Overflow;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.internal.ClusterState;
import io.belfry.impl.internal.DurableStore;
import io.belfry.impl.publishing.StoredEventSender;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventKey;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This member's instances of durable groups, each of which reads its group's topic while storage runs. Safe for any thread. */
public final class DurableInstances {
    private static final Logger LOG = LoggerFactory.getLogger(DurableInstances.class);

    private final GlobalSubscriptionRegistry registry;
    private final RoutingUpdater routes;
    private final StoredEventSender sender;
    private final Set<Instance> instances = new LinkedHashSet<>();
    private @Nullable DurableStore store;

    public DurableInstances(GlobalSubscriptionRegistry registry, RoutingUpdater routes, StoredEventSender sender) {
        this.registry = registry;
        this.routes = routes;
        this.sender = sender;
    }

    final class Instance {
        private final DurableStore.Group group;
        private final GroupKey key;
        private final CompletableFuture<Void> declared = new CompletableFuture<>();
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
            send(line, className, heard);
            return heard;
        }

        /** An event that came back because the group's instances have changed goes again at once, and is no failure. */
        private void send(String line, String className, CompletableFuture<Void> heard) {
            Group present = routes.table().group(key);
            String pointer = present == null ? "" : pointerOf(present.policy());
            sender.send(
                    key,
                    DurableCallback.envelopeOf(line, className, pointer.startsWith("/") ? EventKey.at(pointer) : null),
                    confirmed -> {
                        if (confirmed) {
                            heard.complete(null);
                        } else if (!Objects.equals(present, routes.table().group(key))) {
                            send(line, className, heard);
                        } else {
                            heard.completeExceptionally(
                                    new IllegalStateException("No instance of the durable group " + key.name()
                                            + " has handled the event. The log of the member that had it says why."));
                        }
                    });
        }
    }

    /** Takes storage's topics as it starts, and null as it stops. */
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

    /** What keeps a group's events in order: their key, or one key for all under a policy with one active instance. */
    private static String pointerOf(Policy policy) {
        if (policy.key() != null) {
            return policy.word().substring(policy.word().indexOf(':') + 1);
        }
        return policy.hasOwners() ? "*" : "";
    }
}
