package io.belfry.topic;

import io.belfry.api.Registration;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.push.ShardPushes;
import io.belfry.topic.relay.EntryRelay;
import io.belfry.topic.replica.TopicReplica;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicsState;

/** All that runs on one replica of a shard's topics: queries, and on its leader expiry, pushing and relaying. Safe for any thread. */
public final class ShardTopics implements AutoCloseable {
    private final TopicReplica replica;
    private final EntryRelay relay;
    private final Registration pushing;

    ShardTopics(String shard, TopicReplica replica, TopicRouter router, PushSource pushes) {
        this.replica = replica;
        relay = new EntryRelay(shard, replica, router);
        pushing = pushes.add(new ShardPushes(shard, replica.proposer(), replica.reader()));
        replica.proposer().log().onLeadershipChange(pushes::wake);
        replica.proposer().machine().observe(relay);
        replica.proposer().machine().observe(new TopicsState.Observer() {
            @Override
            public void onEntries(Topic topic) {
                if (topic.consumers().stream()
                        .anyMatch(consumer -> consumer.settings().isPushed())) {
                    pushes.wake();
                }
            }

            @Override
            public void onTopics() {
                pushes.wake();
            }
        });
    }

    public void start() {
        replica.start();
        relay.start();
    }

    public TopicReplica replica() {
        return replica;
    }

    public EntryRelay relay() {
        return relay;
    }

    @Override
    public void close() {
        pushing.close();
        relay.close();
        replica.close();
    }
}
