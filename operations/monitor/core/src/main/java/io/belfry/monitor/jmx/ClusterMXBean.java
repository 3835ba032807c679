package io.belfry.monitor.jmx;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code io.belfry:type=Cluster}: the console's tables. A figure is null where its member did not answer. */
public interface ClusterMXBean {
    /** One member. */
    record MemberRow(
            String name,
            boolean reachable,
            @Nullable String address,
            @Nullable String version,
            int subscriptions) {}

    /** What one member sends to another. */
    record LinkRow(String from, String to, long events, long bytes, long queued) {}

    /** One subscription. Its trouble is null while it has none. */
    record SubscriptionRow(
            String id,
            String member,
            String group,
            String type,
            String policy,
            @Nullable String trouble,
            @Nullable Long backlog,
            @Nullable Long delivered,
            Map<String, Long> dropped) {}

    /** One shard, as this member's replica sees it. */
    record ShardRow(
            String name,
            @Nullable String leader,
            List<String> voters,
            boolean ready,
            boolean stopped,
            long revision,
            long term,
            long appliedIndex) {}

    /** One topic. */
    record TopicRow(
            String name,
            long visible,
            long leased,
            long bytes,
            long oldestAgeMillis,
            long pushed,
            long deleted,
            long expired,
            Map<String, Long> dropped,
            long deadLettered,
            long rejected,
            @Nullable String pusher) {}

    String getMemberName();

    String getVersion();

    List<MemberRow> getMembers();

    List<LinkRow> getLinks();

    List<SubscriptionRow> getSubscriptions();

    List<ShardRow> getShards();

    List<TopicRow> getTopics();
}
