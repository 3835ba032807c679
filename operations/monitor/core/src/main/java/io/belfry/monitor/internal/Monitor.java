package io.belfry.monitor.internal;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Connector;
import io.belfry.api.admin.HealthService;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.Trouble;
import io.belfry.monitor.internal.Observation.Topics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at whatever parts this member runs. It has no thread, and does nothing until it is asked. Safe for any thread. */
public final class Monitor implements HealthService {
    /** As long as the broker waits for the other members. */
    private static final int TOPICS_SECONDS = 2;

    private final Supplier<Parts> parts;
    private @Nullable CompletableFuture<Observation> underWay;

    /** Takes what tells which parts run now. */
    public Monitor(Supplier<Parts> parts) {
        this.parts = parts;
    }

    /** The broker, if it is running. */
    public Optional<BrokerView> broker() {
        return parts.get().broker();
    }

    /** Whether this member can serve clients. It asks no other member, and does not block. */
    public boolean isReady() {
        return HealthDiagnosis.isReady(parts.get());
    }

    /**
     * Looks at the cluster, which takes up to two seconds. Whoever asks meanwhile shares the answer, so that many
     * watchers cost the other members no more than one.
     *
     * @return nothing if the broker is not running
     */
    public Optional<CompletionStage<Observation>> observe() {
        Parts now = parts.get();
        return now.broker().map(broker -> shared(broker, now).minimalCompletionStage());
    }

    @Override
    public CompletionStage<List<Trouble>> troubles() {
        return observe()
                .map(stage -> stage.thenApply(HealthDiagnosis::of))
                .orElseGet(() -> CompletableFuture.completedStage(List.of(HealthDiagnosis.NO_BROKER)));
    }

    private synchronized CompletableFuture<Observation> shared(BrokerView broker, Parts now) {
        CompletableFuture<Observation> look = underWay;
        if (look == null || look.isDone()) {
            look = look(broker, now);
            underWay = look;
            var unused = look.whenComplete((seen, failure) -> forgetIfDone());
        }
        return look;
    }

    private synchronized void forgetIfDone() {
        if (underWay != null && underWay.isDone()) {
            underWay = null;
        }
    }

    private static CompletableFuture<Observation> look(BrokerView broker, Parts parts) {
        Set<String> asked = reachable(broker.members());
        var reports = broker.reports().toCompletableFuture();
        var subscriptions = broker.subscriptions().toCompletableFuture();
        var topics = topicsOf(parts);
        return CompletableFuture.allOf(reports, subscriptions, topics).thenApply(all -> {
            List<MemberView> members = broker.members();
            Set<String> silent = reachable(members).stream()
                    .filter(name -> asked.contains(name) && !reports.join().containsKey(name))
                    .collect(Collectors.toUnmodifiableSet());
            return new Observation(
                    broker.memberName(),
                    broker.version(),
                    broker.provider(),
                    broker.problems(),
                    parts.others().stream()
                            .flatMap(part -> part.problems().stream())
                            .toList(),
                    parts.connectors().map(Connector::counters).toList(),
                    members,
                    reports.join(),
                    silent,
                    subscriptions.join(),
                    broker.absentGroups(),
                    broker.owners(),
                    broker.uncertainty(),
                    broker.memory(),
                    parts.lacksShard(),
                    parts.shards().get(),
                    topics.join());
        });
    }

    /** Reads the topics, unless the default shard is not ready: the read would then wait many seconds, and add nothing to the shard's trouble. */
    private static CompletableFuture<Topics> topicsOf(Parts parts) {
        if (!parts.isDefaultShardReady()) {
            return CompletableFuture.completedFuture(Topics.none(Topics.State.NOT_READY));
        }
        return parts.topics()
                .map(service -> service.topics()
                        .handle((all, failure) -> failure == null
                                ? new Topics(Topics.State.READ, all)
                                : Topics.none(Topics.State.NO_ANSWER))
                        .toCompletableFuture()
                        .completeOnTimeout(Topics.none(Topics.State.NO_ANSWER), TOPICS_SECONDS, TimeUnit.SECONDS))
                .orElseGet(() -> CompletableFuture.completedFuture(Topics.none(Topics.State.NOT_INSTALLED)));
    }

    private static Set<String> reachable(List<MemberView> members) {
        return members.stream()
                .filter(MemberView::isReachable)
                .map(MemberView::name)
                .collect(Collectors.toSet());
    }
}
