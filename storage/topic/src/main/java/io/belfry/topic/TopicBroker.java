package io.belfry.topic;

import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.BrokerServices;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.RateLimitedLog;
import io.belfry.topic.access.PushQueue;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.binding.BindingSubscriptions;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.managed.BundleScope;
import io.belfry.topic.managed.Declarations;
import io.belfry.topic.managed.ManagedConsumers;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.reading.LongPolls;
import io.belfry.topic.reading.TopicReads;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicsState;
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
    private final ExpiryTicker expiry;
    private final PeriodicTask ticker;

    /** To be made before the log starts. */
    public TopicBroker(BrokerServices broker, TopicProposer proposer) {
        ticker = new PeriodicTask(proposer.platform(), this::tick);
        EntryReader reader = new EntryReader(proposer.machine(), broker.diskCallbacks());
        pushes = new PushSource(proposer, reader);
        bindings = new BindingSubscriptions(proposer, pushes, broker.bindings(), broker.callbacks(), ticker::wake);
        polls = new LongPolls(proposer, reader, broker.callbacks(), ticker::wake);
        expiry = new ExpiryTicker(proposer, ticker::wake);
        RateLimitedLog warnings = new RateLimitedLog(proposer.platform());
        declarations = new Declarations(proposer, broker.callbacks(), warnings);
        pushQueue = new PushQueue(proposer, broker.callbacks());
        reads = new TopicReads(proposer, reader, broker.callbacks(), ticker::wake);
        consumers = new ManagedConsumers(
                proposer, pushQueue, broker.memory().memory("entries that consumers are handling"), warnings);
        TopicDefiner definer = new TopicDefiner(proposer, pushes);
        clients = scope -> new TopicClient(
                proposer,
                broker.bindings(),
                reader,
                definer,
                new ConsumerDefiner(proposer, pushes, reads),
                bindings,
                pushQueue,
                new LeaseCalls(proposer, reader, polls),
                reads,
                declarations,
                consumers,
                this::checkDeletion,
                scope);
        durables = new DurableTopics(broker, proposer, definer, bindings, declarations, clients::apply);
        proposer.machine().observe(new Waker());
        proposer.log().onLeadershipChange(() -> {
            ticker.wake();
            pushes.wake();
        });
    }

    public void start() {
        ticker.start();
        durables.start();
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
    }

    private void checkDeletion(String name) {
        durables.requireUnused(name);
    }

    private boolean tick() {
        boolean polled = polls.step();
        boolean read = reads.step();
        expiry.step();
        durables.step();
        return bindings.step() || polled || read;
    }

    /** Passes the machine's changes to those who wait for them. */
    private final class Waker implements TopicsState.Observer {
        @Override
        public void onEntries(Topic topic) {
            boolean awaited = reads.isAwaited(topic.name());
            boolean pushed = false;
            for (TopicConsumer consumer : topic.consumers()) {
                pushed |= consumer.settings().isPushed();
                awaited = awaited
                        || (polls.isAwaited(consumer.name())
                                && consumer.backlog().canLease(0));
            }
            if (pushed) {
                pushes.wake();
            }
            if (awaited) {
                ticker.wake();
            }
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
