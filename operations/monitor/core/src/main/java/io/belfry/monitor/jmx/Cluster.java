package io.belfry.monitor.jmx;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.MemberReport;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.Words;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.internal.Observation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns an observation into JMX's open types. */
record Cluster(Monitor monitor) implements ClusterMXBean {
    @Override
    public String getMemberName() {
        return MBeans.running(monitor.broker()).memberName();
    }

    @Override
    public String getVersion() {
        return MBeans.running(monitor.broker()).version();
    }

    @Override
    public List<MemberRow> getMembers() {
        Observation seen = observe();
        return seen.members().stream()
                .map(member -> new MemberRow(
                        member.name(),
                        member.isReachable(),
                        member.address().orElse(null),
                        Optional.ofNullable(seen.reports().get(member.name()))
                                .flatMap(MemberReport::version)
                                .orElse(null),
                        member.subscriptions()))
                .toList();
    }

    @Override
    public List<LinkRow> getLinks() {
        return observe().reports().entrySet().stream()
                .flatMap(from -> from.getValue().links().stream()
                        .map(link -> new LinkRow(from.getKey(), link.to(), link.events(), link.bytes(), link.queued())))
                .toList();
    }

    @Override
    public List<SubscriptionRow> getSubscriptions() {
        Observation seen = observe();
        return seen.subscriptions().stream().map(each -> row(each, seen)).toList();
    }

    @Override
    public List<ShardRow> getShards() {
        return observe().shards().stream()
                .map(shard -> new ShardRow(
                        shard.name(),
                        shard.leader().orElse(null),
                        shard.voters(),
                        shard.isReady(),
                        shard.isStopped(),
                        shard.revision(),
                        shard.term(),
                        shard.appliedIndex()))
                .toList();
    }

    @Override
    public List<TopicRow> getTopics() {
        return observe().topics().all().stream()
                .map(topic -> new TopicRow(
                        topic.name(),
                        topic.visible(),
                        topic.leased(),
                        topic.bytes(),
                        topic.oldestAge().toMillis(),
                        topic.pushed(),
                        topic.deleted(),
                        topic.expired(),
                        topic.droppedByReason(),
                        topic.deadLettered(),
                        topic.rejected(),
                        topic.pusher().map(TopicView.Pusher::state).orElse(null)))
                .toList();
    }

    private static SubscriptionRow row(SubscriptionView subscription, Observation seen) {
        Optional<Account> account = subscription.account();
        return new SubscriptionRow(
                subscription.id(),
                subscription.member(),
                subscription.group(),
                subscription.type(),
                subscription.policy(),
                HealthDiagnosis.of(subscription, seen).map(Words::of).orElse(null),
                account.map(Account::backlog).orElse(null),
                account.map(Account::delivered).orElse(null),
                account.map(AdminJson::drops).orElse(Map.of()));
    }

    private Observation observe() {
        return MBeans.running(monitor.observe()).toCompletableFuture().join();
    }
}
