package io.belfry.topic;

import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.BrokerServices;
import io.belfry.log.internal.LogSettings;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.RateLimitedLog;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.binding.BindingSubscriptions;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.managed.BundleScope;
import io.belfry.topic.managed.Declarations;
import io.belfry.topic.managed.ManagedConsumers;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.relay.DefinitionRelay;
import io.belfry.topic.replica.TopicReplica;
import io.belfry.topic.routing.LongPolls;
import io.belfry.topic.routing.PushQueue;
import io.belfry.topic.routing.ShardAccess;
import io.belfry.topic.routing.TopicReads;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.routing.TopicViews;
import io.belfry.topic.state.TopicsState;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One member's topics: the services around their state machine. Safe for any thread. */
public final class TopicBroker implements AutoCloseable {
    private final Function<BundleScope, TopicClient> clients;
    private final Declarations declarations;
    private final ManagedConsumers consumers;
    private final PushSource pushes;
    private final PushQueue pushQueue;
    private final DurableTopics durables;
    private final LongPolls polls;
    private final TopicReads reads;
    private final BindingSubscriptions bindings;
    private final BrokerServices broker;
    private final TopicRouter router;
    private final ShardTopics home;
    private final DefinitionRelay definitions;
    private final PeriodicTask ticker;

    /** Takes the default shard's proposer, before its log starts. */
    public TopicBroker(BrokerServices broker, TopicProposer proposer, ShardAccess shards) {
        this.broker = broker;
        ticker = new PeriodicTask(proposer.platform(), this::tick);
        TopicReplica replica = replicaOn(proposer, PeriodicTask.IDLE);
        router = new TopicRouter(replica, shards);
        pushes = new PushSource(proposer);
        home = new ShardTopics(LogSettings.DEFAULT_SHARD, replica, router, pushes);
        definitions = new DefinitionRelay(router);
        pushQueue = new PushQueue(router, broker.callbacks());
        bindings = new BindingSubscriptions(
                proposer, pushes, pushQueue, broker.bindings(), broker.callbacks(), ticker::wake);
        polls = new LongPolls(router, broker.callbacks(), ticker::wake);
        RateLimitedLog warnings = new RateLimitedLog(proposer.platform());
        declarations = new Declarations(proposer, broker.callbacks(), warnings);
        reads = new TopicReads(router, broker.callbacks(), ticker::wake);
        consumers = new ManagedConsumers(
                router, pushQueue, broker.memory().memory("entries that consumers are handling"), warnings);
        TopicViews views = new TopicViews(router, pushes);
        TopicDefiner definer = new TopicDefiner(router, pushes, views);
        clients = scope -> new TopicClient(
                router,
                broker.bindings(),
                views,
                definer,
                new ConsumerDefiner(router, pushes, reads),
                bindings,
                pushQueue,
                new LeaseCalls(router, polls),
                reads,
                declarations,
                consumers,
                this::checkDeletion,
                scope);
        durables = new DurableTopics(broker, proposer, definer, bindings, declarations, clients::apply);
        proposer.machine().observe(new Waker());
        proposer.machine().observe(definitions);
        proposer.log().onLeadershipChange(ticker::wake);
    }

    public void start() {
        home.start();
        definitions.start();
        ticker.start();
        durables.start();
    }

    /** What runs on the default shard's replica. */
    public ShardTopics home() {
        return home;
    }

    /** Makes what runs on a replica of a placed shard, before its log starts. The caller starts and closes it. */
    public ShardTopics attach(String shard, TopicProposer proposer, Duration idle) {
        return new ShardTopics(shard, replicaOn(proposer, idle), router, pushes);
    }

    public TopicService topics(BundleScope scope) {
        return clients.apply(scope);
    }

    public Declarations declarations() {
        return declarations;
    }

    /** What is wrong with the applications' declarations and consumers, one sentence each. */
    public List<String> problems() {
        return Stream.concat(declarations.problems().stream(), consumers.problems().stream())
                .toList();
    }

    /** Whether no declaration and no consumer has work in hand. */
    public boolean isIdle() {
        return declarations.isIdle() && consumers.isIdle();
    }

    public PushedTopics pushed() {
        return pushes;
    }

    /** Activates the state's current bindings on this member, so that they are in force once the replica is reported ready. */
    public void settle() {
        bindings.settle();
    }

    @Override
    public void close() {
        durables.close();
        consumers.close();
        declarations.close();
        ticker.close();
        bindings.close();
        polls.close();
        reads.close();
        pushQueue.close();
        definitions.close();
        home.close();
    }

    private TopicReplica replicaOn(TopicProposer proposer, Duration idle) {
        return new TopicReplica(proposer, idle, broker.callbacks(), broker.diskCallbacks());
    }

    private void checkDeletion(String name) {
        durables.requireUnused(name);
    }

    private boolean tick() {
        boolean polled = polls.step();
        boolean read = reads.step();

        durables.step();
        return bindings.step() || polled || read;
    }

    /** Passes the machine's changes to those who wait for them. */
    private final class Waker implements TopicsState.Observer {
        @Override
        public void onRerouted(String topic) {
            pushQueue.wake();
        }

        @Override
        public void onTopics() {
            bindings.onTopics();
            declarations.wake();
            ticker.wake();
            pushes.onTopics();
        }
    }
}
