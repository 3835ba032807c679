package io.belfry.topic;

import io.belfry.api.Registration;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.impl.internal.BrokerServices;
import io.belfry.impl.internal.DurableStore;
import io.belfry.impl.routing.Group;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventKey;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.binding.BindingSubscriptions;
import io.belfry.topic.binding.EventEntries;
import io.belfry.topic.managed.BundleScope;
import io.belfry.topic.managed.Declarations;
import io.belfry.topic.state.Binding;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A topic for each durable group, and on each member with an instance a consumer that relays its entries. Safe for any thread. */
final class DurableTopics implements DurableStore {

    /** How long entries wait after the member that was relaying them has died. */
    private static final String LEASE_SECONDS = "5";

    private static final int NAME_PART_LENGTH = 56;

    private final BrokerServices broker;
    private final TopicProposer proposer;
    private final TopicDefiner definer;
    private final BindingSubscriptions bindings;
    private final Declarations declarations;
    private final Function<BundleScope, TopicService> clients;
    private final Set<Instance> instances = Collections.synchronizedSet(new LinkedHashSet<>());

    DurableTopics(
            BrokerServices broker,
            TopicProposer proposer,
            TopicDefiner definer,
            BindingSubscriptions bindings,
            Declarations declarations,
            Function<BundleScope, TopicService> clients) {
        this.broker = broker;
        this.proposer = proposer;
        this.definer = definer;
        this.bindings = bindings;
        this.declarations = declarations;
        this.clients = clients;
    }

    /** Readable, and unlike that of another group or type. Part of what is stored. */
    static String topicOf(Group group) {
        String name = group.name().replaceAll("[^A-Za-z0-9_-]", "_");
        return "durable-" + name.substring(Math.max(0, name.length() - NAME_PART_LENGTH)) + "-"
                + HexFormat.of()
                        .toHexDigits(EventKey.hashOf(
                                group.name() + "\n" + group.types().get(0)))
                        .substring(4);
    }

    void start() {
        broker.durables().use(this);
    }

    @Override
    public Reading read(Group group, Relay relay) {
        Instance instance = new Instance(group, relay);
        if (proposer.log().isReady()) {
            Declarations.checked(() -> proposer.machine().look(instance::attributesIn));
        }
        instance.declare();
        instances.add(instance);
        return instance;
    }

    /** Throws if a topic is that of a durable group which has an instance, whose events would go unheard. */
    void requireUnused(String topic) {
        Optional<String> used = proposer.machine()
                .look(state -> Optional.ofNullable(state.find(topic))
                        .flatMap(found -> Optional.ofNullable(
                                        found.settings().attributes().get(TopicAttributes.DURABLE_GROUP))
                                .filter(name -> found.bindings().stream()
                                        .anyMatch(binding -> broker.durables().hasInstance(name, binding.type())))));
        if (used.isPresent()) {
            throw TopicChecks.invalid("The durable group " + TopicChecks.shown(used.get())
                    + " still has an instance. Close its subscriptions first.");
        }
    }

    /** Makes a topic anew that a member deleted which did not know of this instance. */
    void step() {
        List.copyOf(instances).forEach(Instance::review);
    }

    void close() {
        broker.durables().use(null);
    }

    private final class Instance implements Reading {
        private final Group group;
        private final Relay relay;
        private final String topic;

        private final List<Binding> wanted;
        private final BundleScope scope;
        private final CompletableFuture<Void> declared = new CompletableFuture<>();

        private final Queue<Registration> refusals = new ConcurrentLinkedQueue<>();
        private final AtomicBoolean inForce = new AtomicBoolean();
        private volatile boolean ended;

        /** For the declaration's calls, which follow one another. */
        private volatile boolean relaying;

        Instance(Group group, Relay relay) {
            this.group = group;
            this.relay = relay;
            topic = topicOf(group);

            wanted = group.types().stream()
                    .map(type -> new Binding(0, type, CompiledFilter.toJson(group.filter())))
                    .toList();
            scope = new BundleScope(group.bundle());
            Declarations.checked(() -> AttributeRules.merge(Map.of(), attributes(group.keyPointer())));
        }

        /** A topic keeps the order that it was made with, since entries under new keys would overtake those under old ones. */
        Map<String, String> attributesIn(TopicsState state) {
            Topic old = state.find(topic);
            String needed = group.keyPointer();
            String kept = old == null || !old.settings().isDurableGroup()
                    ? needed
                    : old.settings().keyPointer();
            if (!needed.isEmpty() && !needed.equals(kept) && !kept.equals(EventEntries.SAME_KEY)) {
                throw TopicChecks.invalid("The durable group " + TopicChecks.shown(group.name()) + " keeps its events "
                        + (kept.isEmpty() ? "in no order" : "in order by " + TopicChecks.shown(kept))
                        + ", and this policy needs another. Use the policy that it was made with, or a new group. To make it anew, let it drain, close its instances and run belfry:consumer-delete "
                        + topic + ".");
            }
            return attributes(kept);
        }

        private Map<String, String> attributes(String keyPointer) {
            return Map.of(
                    TopicAttributes.DURABLE_GROUP,
                    group.name(),
                    TopicAttributes.KEY_POINTER,
                    keyPointer,
                    TopicAttributes.VISIBILITY_TIMEOUT,
                    LEASE_SECONDS);
        }

        @Override
        public CompletionStage<Void> declared() {
            return declared.copy();
        }

        @Override
        public void end() {
            instances.remove(this);
            ended = true;
            // The caller holds locks of the broker's.
            broker.callbacks().execute(this::acceptEvents);
            scope.endAll();
        }

        void declare() {
            var wish = new Declarations.Wish(
                    "the topic " + topic + " of the durable group " + group.name(), List.of(), this::call);
            var unused = declarations.add(
                    scope, wish, new Declarations.Hold(broker.bindings().holdEvents(), this::isFollowed));
        }

        void review() {
            if (inForce.get()
                    && proposer.log().isReady()
                    && proposer.machine().look(state -> state.find(topic) == null)
                    && inForce.getAndSet(false)) {
                try {
                    declare();
                } catch (IllegalStateException e) {
                    inForce.set(true);
                }
            }
        }

        private boolean isFollowed() {
            return wanted.stream().allMatch(binding -> bindings.follows(topic, binding));
        }

        private CompletionStage<?> call() {
            return proposer.latest(this::attributesIn)
                    .thenCompose(attributes -> definer.reconcile(topic, attributes))
                    .thenCompose(defined -> proposer.submitAtLevel(new DefinitionCommands.Rebind(topic, wanted)))
                    .thenCompose(ids -> {
                        startRelaying();
                        return CompletableFuture.allOf(IntStream.range(0, ids.length)
                                .mapToObj(i -> bindings.await(
                                        topic,
                                        new long[] {ids[i]},
                                        wanted.get(i).type(),
                                        true))
                                .toArray(CompletableFuture<?>[]::new));
                    })
                    .whenComplete((done, failure) -> conclude(failure));
        }

        private void startRelaying() {
            if (!relaying && !ended) {
                clients.apply(scope)
                        .consume(topic, Entry.class)
                        .concurrency(RELAYED)
                        .toAsync(entry -> relay.hand(
                                entry.message().body(),
                                Optional.ofNullable(entry.message().attributes().get(EventEntries.CLASS))
                                        .flatMap(MessageAttribute::text)
                                        .orElse("")));
                relaying = true;
            }
        }

        private void conclude(@Nullable Throwable failure) {
            if (failure != null && TopicProposer.isPassing(failure)) {
                return;
            }
            inForce.set(failure == null);
            if (failure != null && refusals.isEmpty() && !isFollowed()) {
                refuseEvents(String.valueOf(TopicProposer.causeOf(failure).getMessage()));
            }
            if (failure == null || ended) {
                acceptEvents();
            }
            if (failure == null) {
                declared.complete(null);
            } else {
                declared.completeExceptionally(TopicProposer.causeOf(failure));
            }
        }

        /** While its topic cannot be had, the group's events fail their receipts for this cause. Other events then need not wait. */
        private void refuseEvents(String cause) {
            var refusal = new QueueException(
                    QueueException.Reason.UNAVAILABLE,
                    "The durable group " + group.name() + " has no topic yet. " + cause);
            BindingRouter.Tap tap = broker.bindings().tap();
            group.types()
                    .forEach(type -> refusals.add(tap.add(
                            "topic:" + topic, type, group.filter(), event -> CompletableFuture.failedFuture(refusal))));
        }

        private void acceptEvents() {
            for (Registration refusal; (refusal = refusals.poll()) != null; ) {
                refusal.close();
            }
        }
    }
}
