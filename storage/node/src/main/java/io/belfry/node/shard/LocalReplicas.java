package io.belfry.node.shard;

import static java.util.Objects.requireNonNull;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.topic.ShardTopics;
import io.belfry.topic.TopicBroker;
import io.belfry.topic.access.TopicHost;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.state.TopicMachine;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the replicas that the catalogue gives this member. One that is on the disk runs whatever a lagging catalogue
 * says, so a shard needs no leader in the default one. One that is no longer
 * wanted is stopped, so that it acknowledges nothing more, and removed only if the catalogue and its leader say so after that. Safe for any thread.
 */
final class LocalReplicas {
    private static final Logger LOG = LoggerFactory.getLogger(LocalReplicas.class);

    private final ShardContext context;
    private final KnownShards known;
    private final TopicHost topicHost;
    private final Map<Long, ShardReplica> running = new ConcurrentSkipListMap<>();

    /** The shards that have been looked for on the disk. Guarded by this, as the fields below are. */
    private final Set<Long> sought = new HashSet<>();

    private final Set<Long> swept = new HashSet<>();

    /** The replicas that have been stopped, each with whether it may be removed. */
    private final Map<Long, CompletableFuture<Boolean>> leaving = new HashMap<>();

    private boolean closed;

    LocalReplicas(ShardContext context, KnownShards known, TopicHost topicHost) {
        this.context = context;
        this.known = known;
        this.topicHost = topicHost;
    }

    Optional<ShardReplica> find(long shard) {
        return Optional.ofNullable(running.get(shard));
    }

    Collection<ShardReplica> all() {
        return running.values();
    }

    /** Starts, configures and removes replicas, which may block. Returns whether one is leaving. */
    synchronized boolean step(TopicBroker topics, ShardDirectory directory) {
        if (closed) {
            return false;
        }
        LogSettings home = context.settings().get();
        boolean current = context.home().log().isReady();
        List<Shard> deleted = known.deleted();
        swept.retainAll(deleted.stream().map(Shard::id).collect(Collectors.toSet()));
        deleted.stream().filter(shard -> swept.add(shard.id())).forEach(shard -> discard(shard, home));
        sought.retainAll(known.all().stream().map(Shard::id).collect(Collectors.toSet()));
        for (Shard shard : known.all()) {
            ShardReplica replica = running.get(shard.id());
            LogSettings settings = settingsOf(shard, home);
            boolean wanted = shard.replicas().contains(home.memberName());
            if (replica == null) {
                boolean folderIsFree =
                        all().stream().noneMatch(other -> other.name().equals(shard.name()));
                if (folderIsFree
                        && ((sought.add(shard.id()) && context.host().holds(settings)) || (wanted && current))) {
                    open(shard, settings, topics);
                }
            } else if (leaving.containsKey(shard.id())) {
                conclude(shard, home);
            } else if (current
                    && isUnwanted(shard)
                    && directory
                            .leadersReport(shard)
                            .filter(this::leavesThisMemberOut)
                            .isPresent()) {
                stop(replica);
                leaving.put(shard.id(), mayRemove(shard, directory));
            } else {
                replica.log().configure(settings);
            }
        }
        return !leaving.isEmpty();
    }

    synchronized void close() {
        closed = true;
        running.keySet().removeAll(leaving.keySet());
        all().forEach(replica -> replica.topics().close());
        context.host().closeAll(all().stream().map(ShardReplica::log).toList());
        running.clear();
    }

    private void open(Shard shard, LogSettings settings, TopicBroker broker) {
        TopicMachine machine = new TopicMachine(context.platform(), () -> 1 + running.size());
        ReplicatedLog log = context.host().open(settings, machine, context.callbacks(), context.memory());
        ShardTopics topics = broker.attach(
                shard.name(), new TopicProposer(log, machine, topicHost, context.platform()), settings.idlePause());
        running.put(shard.id(), new ShardReplica(shard.name(), shard.id(), topics));
        topics.start();
        log.start();
    }

    /** It counts as running until its files have gone, since a move's caller waits for that. */
    private boolean isUnwanted(Shard shard) {
        return !shard.replicas().contains(context.self()) && !shard.voters().contains(context.self());
    }

    private boolean leavesThisMemberOut(ReplicaReport leaders) {
        return !leaders.status().voters().contains(context.self());
    }

    private CompletableFuture<Boolean> mayRemove(Shard shard, ShardDirectory directory) {
        return context.home()
                .latest(state -> state.catalogue()
                        .find(shard.name())
                        .filter(latest -> latest.id() == shard.id() && isUnwanted(latest))
                        .isPresent())
                .thenCombine(
                        directory.askLeader(shard),
                        (unwanted, report) -> unwanted
                                && report.filter(this::leavesThisMemberOut).isPresent())
                .exceptionally(failure -> false);
    }

    /** One that may not be removed is found on the disk again at the next step. */
    private void conclude(Shard shard, LogSettings home) {
        CompletableFuture<Boolean> verdict = requireNonNull(leaving.get(shard.id()));
        if (verdict.isDone() && verdict.join()) {
            discard(shard, home);
        } else if (verdict.isDone()) {
            leaving.remove(shard.id());
            running.remove(shard.id());
            sought.remove(shard.id());
        }
    }

    /** It counts as running until its files have gone, since a move's caller waits for that. */
    private void discard(Shard shard, LogSettings home) {
        if (leaving.remove(shard.id()) == null) {
            find(shard.id()).ifPresent(LocalReplicas::stop);
        }
        LogSettings settings = settingsOf(shard, home);
        try {
            if (context.host().holds(settings)) {
                context.host().discard(settings);
                LOG.info("This member has removed its replica of the shard {}.", shard.name());
            }
        } catch (IOException e) {
            LOG.warn(
                    "The files of the shard {} were not removed. That is tried again at the next start.",
                    shard.name(),
                    e);
        }
        running.remove(shard.id());
    }

    private static void stop(ShardReplica replica) {
        replica.topics().close();
        replica.log().close();
    }

    private static LogSettings settingsOf(Shard shard, LogSettings home) {
        return home.beside(shard.name(), shard.replicas(), new LogSettings.Placement(shard.id(), shard.isFounded()));
    }
}
