package io.belfry.bench.systems;

import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.ringbuffer.impl.RingbufferService;
import com.hazelcast.topic.ITopic;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;

/** Hazelcast's reliable topic. Its ring keeps its one backup, so a confirmation says that both members have the event. */
public final class HazelcastReliable extends HazelcastTopic {
    private static final int READ_BATCH = 1_000;

    @Override
    void configure(Config config) {
        // The ring holds the whole credit window, so only what was heard is overwritten.
        config.getRingbufferConfig("default").setCapacity(2 * CreditWindow.SIZE);
        config.getReliableTopicConfig("default").setReadBatchSize(READ_BATCH).setStatisticsEnabled(false);
    }

    @Override
    ITopic<Object> events(HazelcastInstance member, BenchPorts ports) {
        return member.getReliableTopic(nameOwnedBy(ports.publisher(), member, RingbufferService.TOPIC_RB_PREFIX));
    }

    @Override
    BenchPublisher packing(ITopic<Object> topic) {
        return Confirming.of(CreditWindow.SIZE, topic::publishAsync);
    }
}
