package io.belfry.topic.replica;

import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.reading.StateWaits;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;
import java.time.Duration;
import java.util.concurrent.Executor;

/** What a {@link ReplicaQuery} runs on. While this member leads the shard, it also has leases and entries expire. Safe for any thread. */
public final class TopicReplica implements AutoCloseable {
    private final TopicProposer proposer;
    private final EntryReader reader;
    private final StateWaits waits;
    private final ExpiryTicker expiry;
    private final PeriodicTask ticker;

    /** Whether this member leads, and its ticker has no lease to watch. */
    private volatile boolean rests;

    /** To be made before the log starts. */
    public TopicReplica(TopicProposer proposer, Duration idle, Executor callbacks, Executor diskCallbacks) {
        this.proposer = proposer;
        reader = new EntryReader(proposer.machine(), diskCallbacks);
        waits = new StateWaits(proposer.machine(), proposer.platform(), callbacks);
        ticker = new PeriodicTask(proposer.platform(), idle, this::tick);
        expiry = new ExpiryTicker(proposer, ticker::wake);
        proposer.machine().observe(waits);
        proposer.machine().observe(new TopicsState.Observer() {
            @Override
            public void onEntries(Topic topic) {
                if (rests && topic.consumers().stream().anyMatch(consumer -> consumer.hidden() > 0)) {
                    rests = false;
                    ticker.wake();
                }
            }

            @Override
            public void onTopics() {
                ticker.wake();
            }
        });
        proposer.log().onLeadershipChange(ticker::wake);
    }

    public void start() {
        ticker.start();
    }

    public TopicProposer proposer() {
        return proposer;
    }

    public EntryReader reader() {
        return reader;
    }

    public StateWaits waits() {
        return waits;
    }

    @Override
    public void close() {
        ticker.close();
        waits.close();
    }

    private boolean tick() {
        waits.step();
        boolean busy = expiry.step();
        rests = !busy && proposer.log().isLeader();
        return busy;
    }
}
