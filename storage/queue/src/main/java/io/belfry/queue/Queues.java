package io.belfry.queue;

import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.Router;
import io.belfry.queue.client.Bindings;
import io.belfry.queue.client.BucketClient;
import io.belfry.queue.client.Definitions;
import io.belfry.queue.client.Gate;
import io.belfry.queue.client.Log;
import io.belfry.queue.client.Polls;
import io.belfry.queue.client.PushDesk;
import io.belfry.queue.client.Reading;
import io.belfry.queue.client.Timekeeper;
import io.belfry.queue.client.TopicClient;
import io.belfry.queue.internal.PushedTopics;
import io.belfry.queue.state.QueueMachine;
import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Topic;
import io.belfry.tree.internal.Annex;
import io.belfry.tree.internal.Ticker;
import org.jspecify.annotations.Nullable;

/** One member's queue: the data broker's annex, and the services around it. They exist once the data broker has started it. */
public final class Queues implements Annex {
    private record Running(
            Annex.Host host,
            TopicClient topics,
            BucketClient buckets,
            PushDesk desk,
            Polls polls,
            Bindings bindings,
            Ticker ticker) {}

    private final Router router;
    private final QueueMachine machine =
            new QueueMachine(new Relay(), () -> running().host().trees().get());
    private volatile @Nullable Running running;

    public Queues(Router router) {
        this.router = router;
    }

    public TopicService topics() {
        return running().topics();
    }

    public BucketService buckets() {
        return running().buckets();
    }

    public PushedTopics pushed() {
        return running().desk();
    }

    @Override
    public Annex.State state() {
        return machine;
    }

    @Override
    public void start(Annex.Host host) {
        Log log =
                new Log(host, machine, new Gate(machine, router.memory("calls that wait for the replica to catch up")));
        Reading reading = new Reading();
        PushDesk desk = new PushDesk(log, reading);
        Bindings bindings =
                new Bindings(log, desk, router, () -> running().ticker().wake());
        Polls polls = new Polls(
                log, reading, router.callbacks(), () -> running().ticker().wake());
        Timekeeper timekeeper = new Timekeeper(log, () -> running().ticker().wake());
        Ticker ticker = new Ticker("belfry-queue", () -> {
            boolean polled = polls.step();
            timekeeper.step();
            return bindings.step() || polled;
        });
        var topics = new TopicClient(log, router, reading, new Definitions(log, desk), bindings, polls);
        running = new Running(host, topics, new BucketClient(log), desk, polls, bindings, ticker);
        ticker.start();
    }

    @Override
    public void settle() {
        running().bindings().settle();
    }

    @Override
    public void close() {
        Running parts = running();
        parts.ticker().close();
        parts.bindings().close();
        parts.polls().close();
    }

    private Running running() {
        return requireNonNull(running, "The data broker has not started the queue.");
    }

    /** Passes the machine's changes to those who wait for them. */
    private final class Relay implements QueueState.Observer {
        @Override
        public void onEntries(Topic topic) {
            Running parts = running();
            if (topic.settings().isPushed()) {
                parts.desk().wake();
            } else if (topic.fifo().visible() > 0 && parts.polls().isAwaited(topic.name())) {
                parts.ticker().wake();
            }
        }

        @Override
        public void onTopics() {
            Running parts = running();
            parts.bindings().onTopics();
            parts.ticker().wake();
            parts.desk().onTopics();
        }
    }
}
