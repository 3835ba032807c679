package io.belfry.monitor.web.page;

import io.belfry.api.admin.Counter;
import io.belfry.api.admin.LinkView;
import io.belfry.api.admin.MemberReport;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.MemoryView;
import io.belfry.api.admin.OwnersView;
import io.belfry.api.admin.ShardView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.admin.Trouble;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.Words;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Observation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON that the page polls. It holds totals, from which the page works out rates, and no payload or attribute. */
public final class PageFigures {
    static final int MAX_ROWS = 100;

    /** How many named consumers a topic shows: those in trouble, and then those furthest behind. */
    private static final int CONSUMER_ROWS = 10;

    private PageFigures() {}

    /** Takes what the operator has typed to find a group, which may be empty. */
    public static Map<String, @Nullable Object> of(Observation seen, String filter) {
        List<Trouble> troubles = HealthDiagnosis.of(seen);
        Groups groups = new Groups(seen, filter);
        List<List<SubscriptionView>> allGroups = groups.all();
        List<TopicView> topics = seen.topics().all().stream()
                .sorted(Comparator.comparing(PageFigures::isTroubled)
                        .thenComparingLong(PageFigures::greatestLag)
                        .thenComparingLong(topic -> topic.rejected() + topic.dropped() + topic.expired())
                        .reversed())
                .toList();
        return new JsonObjectBuilder()
                .with("member", seen.member())
                .with("version", seen.version())
                .with("provider", seen.provider())
                .withFirst(MAX_ROWS, "troubles", troubles, AdminJson::trouble)
                .withFirst(MAX_ROWS, "members", seen.members(), member -> member(member, seen))
                .withFirst(MAX_ROWS, "groups", allGroups, groups::json)
                .with(
                        "groupsMatching",
                        allGroups.stream().filter(groups::matches).count())
                .withFirst(
                        MAX_ROWS,
                        "owners",
                        seen.owners().stream()
                                .sorted(Comparator.comparing(OwnersView::waited).reversed())
                                .toList(),
                        PageFigures::owners)
                .with("shards", seen.shards().stream().map(PageFigures::shard).toList())
                .with("memory", memory(seen.memory()))
                .with("topicsState", Words.of(seen.topics().state()))
                .withFirst(MAX_ROWS, "topics", topics, PageFigures::topic)
                .json();
    }

    private static Object member(MemberView member, Observation seen) {
        Optional<MemberReport> report = Optional.ofNullable(seen.reports().get(member.name()));
        Optional<Map<Counter, Long>> counters = report.map(MemberReport::counters);
        Map<String, Long> drops = new TreeMap<>();
        counters.orElse(Map.of()).forEach((counter, count) -> {
            if (counter.isDrop() && count > 0) {
                drops.put(counter.word(), count);
            }
        });
        return new JsonObjectBuilder()
                .with("name", member.name())
                .with("address", member.address())
                .with("reachable", member.isReachable())
                .with("answered", report.isPresent())
                .with("version", report.flatMap(MemberReport::version))
                .with("published", counters.map(all -> all.getOrDefault(Counter.PUBLISHED, 0L)))
                .with("delivered", counters.map(all -> all.getOrDefault(Counter.DELIVERED, 0L)))
                .with("queued", counters.map(all -> all.getOrDefault(Counter.QUEUED, 0L)))
                .with("drops", drops)
                .withFirst(MAX_ROWS, "links", report.map(MemberReport::links).orElse(List.of()), PageFigures::link)
                .json();
    }

    private static Object link(LinkView link) {
        return new JsonObjectBuilder()
                .with("to", link.to())
                .with("events", link.events())
                .with("bytes", link.bytes())
                .json();
    }

    private static Object memory(MemoryView memory) {
        return new JsonObjectBuilder()
                .with("budget", memory.budget())
                .with("used", memory.used())
                .with("short", memory.isShort())
                .withFirst(
                        MAX_ROWS,
                        "holders",
                        memory.holders(),
                        holder -> new JsonObjectBuilder()
                                .with("name", holder.name())
                                .with("bytes", holder.bytes())
                                .json())
                .json();
    }

    private static Object owners(OwnersView group) {
        return new JsonObjectBuilder()
                .with("group", group.group())
                .with("type", group.type())
                .with("policy", group.policy())
                .withFirst(
                        MAX_ROWS,
                        "owners",
                        group.owners(),
                        id -> new JsonObjectBuilder()
                                .with("id", id)
                                .with(
                                        "claims",
                                        Optional.ofNullable(group.claims().get(id)))
                                .json())
                .with("held", group.held())
                .with("waitingFor", group.waitingFor())
                .with("waitedMillis", group.waited().toMillis())
                .json();
    }

    private static Object shard(ShardView shard) {
        return new JsonObjectBuilder()
                .with("name", shard.name())
                .with("leader", shard.leader())
                .with("voters", shard.voters())
                .with("nonVoters", shard.nonVoters())
                .with("ready", shard.isReady())
                .with("stopped", shard.isStopped())
                .with("revision", shard.revision())
                .with("term", shard.term())
                .with("appliedIndex", shard.appliedIndex())
                .with("snapshotIndex", shard.snapshotIndex())
                .with("hasReplica", shard.hasReplica())
                .with("topics", shard.topics())
                .with("bytes", shard.bytes())
                .with("waitingRecords", shard.waitingRecords())
                .with(
                        "move",
                        shard.move()
                                .map(move -> new JsonObjectBuilder()
                                        .with("from", move.from())
                                        .with("to", move.to())
                                        .with("copiedBytes", move.copiedBytes())
                                        .json()))
                .json();
    }

    private static Object topic(TopicView topic) {
        return new JsonObjectBuilder()
                .with("name", topic.name())
                .with("troubled", isTroubled(topic))
                .with("hasProblem", !topic.problems().isEmpty())
                .with("available", topic.isAvailable())
                .with("shards", topic.shards())
                .with("visible", topic.visible())
                .with("leased", topic.leased())
                .with(
                        "delayed",
                        topic.consumers().stream()
                                .filter(consumer -> consumer.name().equals(topic.name()))
                                .mapToLong(ConsumerView::delayed)
                                .sum())
                .with("bytes", topic.bytes())
                .with("ageMillis", topic.oldestAge().toMillis())
                .with("greatestLag", greatestLag(topic))
                .with("pushed", topic.pushed())
                .with("rejected", topic.rejected())
                .with("lost", topic.dropped() + topic.expired())
                .withFirst(
                        CONSUMER_ROWS,
                        "consumers",
                        topic.consumers().stream()
                                .filter(consumer -> !consumer.name().equals(topic.name()))
                                .sorted(Comparator.comparing(
                                                (ConsumerView consumer) -> !HealthDiagnosis.isPushFailing(consumer))
                                        .thenComparingLong(consumer -> -consumer.bytes()))
                                .toList(),
                        PageFigures::consumer)
                .with(
                        "hasOwnConsumer",
                        topic.consumers().stream()
                                .anyMatch(consumer -> consumer.name().equals(topic.name())))
                .with("pusher", topic.pusher().map(TopicView.Pusher::state))
                .with(
                        "pushFails",
                        topic.consumers().stream()
                                .anyMatch(consumer -> consumer.name().equals(topic.name())
                                        && HealthDiagnosis.isPushFailing(consumer)))
                .json();
    }

    private static Object consumer(ConsumerView consumer) {
        return new JsonObjectBuilder()
                .with("name", consumer.name())
                .with("pushFails", HealthDiagnosis.isPushFailing(consumer))
                .with("visible", consumer.visible())
                .with("leased", consumer.leased())
                .with("delayed", consumer.delayed())
                .with("bytes", consumer.bytes())
                .with("ageMillis", consumer.oldestAge().toMillis())
                .with("lost", consumer.dropped() + consumer.expired())
                .with("pusher", consumer.pusher().map(TopicView.Pusher::state))
                .json();
    }

    private static long greatestLag(TopicView topic) {
        return topic.consumers().stream().mapToLong(ConsumerView::lag).max().orElse(0);
    }

    private static boolean isTroubled(TopicView topic) {
        return !topic.isAvailable() || !topic.problems().isEmpty() || HealthDiagnosis.isPushFailing(topic);
    }
}
