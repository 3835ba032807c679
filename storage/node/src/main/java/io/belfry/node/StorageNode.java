package io.belfry.node;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataImport;
import io.belfry.api.data.QuotaCheck;
import io.belfry.api.data.ShardAdmin;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.BrokerServices;
import io.belfry.impl.internal.ClusterState;
import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.raft.RaftHost;
import io.belfry.node.bucket.BucketClient;
import io.belfry.node.bucket.RecordingTicker;
import io.belfry.node.shard.PlacedShards;
import io.belfry.node.shard.ShardContext;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.TopicBroker;
import io.belfry.topic.access.TopicHost;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.StorageMembers;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.managed.BundleScope;
import io.belfry.topic.state.TopicMachine;
import io.belfry.tree.DataClient;
import io.belfry.tree.TreeBroker;
import io.belfry.tree.TreeHost;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.TreeResult;
import io.belfry.tree.watching.KeptTrees;
import io.belfry.tree.watching.TreeContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** One member's storage: its replica of the default shard, with the trees, topics and buckets, and its part in the other shards. Safe for any thread. */
public final class StorageNode implements ShardAdmin, AutoCloseable {
    private final ClusterState cluster;
    private final LogHost host;
    private final ShardMachine machine;
    private final ReplicatedLog log;
    private final ClusterLevel level;
    private final DiskSpace disk;
    private final TreeBroker trees;
    private final MemberCensus census;
    private final PlacedShards placed;
    private final TopicBroker topics;
    private final TopicProposer proposer;
    private final BundleScope ownScope = new BundleScope("io.belfry");
    private final RecordingTicker recording;
    private final PeriodicTask upkeep;
    private volatile DataSettings settings;
    private volatile LogSettings logSettings;
    private volatile Optional<String> refusedSettings = Optional.empty();

    // For the upkeep alone.
    private CompletableFuture<?> raising = CompletableFuture.completedFuture(0);

    private StorageNode(BrokerServices broker, DataSettings initial, LogHost host) {
        this.cluster = broker.cluster();
        this.host = host;
        this.settings = initial;
        Platform platform = host.platform();
        Hosting hosting = new Hosting();
        machine = ShardMachine.of(
                new TreeMachine(() -> KeptTrees.room(broker.memory(), hosting.treesQuota())),
                new TopicMachine(platform));
        MemoryAccount waiting = broker.memory().memory("commits and entries that wait for the shard");
        logSettings = initial.forShard(cluster.membership());
        log = host.open(logSettings, machine, broker.callbacks(), waiting);
        level = new ClusterLevel(cluster, log, machine.trees(), hosting::commitDeadline);
        disk = new DiskSpace(cluster, log, host, () -> settings);
        trees = new TreeBroker(new TreeContext(broker, log, machine.trees(), platform), hosting);
        proposer = new TopicProposer(log, machine.topics(), hosting, platform);
        census = new MemberCensus(cluster, log, level, platform);
        placed = new PlacedShards(
                new ShardContext(proposer, host, () -> logSettings, broker.callbacks(), waiting),
                new PlacedHosting(),
                access -> new TopicBroker(broker, proposer, access));
        topics = placed.topics();

        recording = new RecordingTicker(log, machine.buckets(), platform);
        upkeep = new PeriodicTask(platform, this::keepUp);
    }

    /** Starts in the background, among the broker's members. */
    public static StorageNode start(BrokerServices broker, DataSettings settings) {
        return start(broker, settings, new RaftHost());
    }

    /** The same on any kind of log. It closes the host when it closes. */
    public static StorageNode start(BrokerServices broker, DataSettings settings, LogHost host) {
        StorageNode node = new StorageNode(broker, settings, host);
        node.log.onLeadershipChange(node.upkeep::wake);
        node.trees.start();
        node.topics.start();
        node.placed.start();
        node.recording.start();
        node.upkeep.start();
        node.log.start();
        return node;
    }

    /** Opens the trees to one bundle, whose name starts its groups' default names. */
    public DataClient data(String bundle) {
        return trees.client(bundle);
    }

    /** Opens the topics to one bundle, whose consumers and waiting declarations end with the scope. */
    public TopicService topics(BundleScope scope) {
        return topics.topics(scope);
    }

    public TopicService topics() {
        return topics(ownScope);
    }

    /** Opens the buckets to one bundle. */
    public BucketService buckets(BundleScope scope) {
        return new BucketClient(proposer, machine.buckets(), topics.declarations(), scope);
    }

    public BucketService buckets() {
        return buckets(ownScope);
    }

    /** What is wrong with the applications' declarations and consumers, one sentence each. */
    public List<String> applicationProblems() {
        return topics.problems();
    }

    /** Whether no declaration and no consumer has work in hand. */
    public boolean isIdle() {
        return topics.isIdle();
    }

    public PushedTopics pushed() {
        return topics.pushed();
    }

    /** The shard's state, which callers must not change. */
    public ShardMachine machine() {
        return machine;
    }

    /** Throws an {@link IllegalArgumentException} if this member would leave its data behind. */
    public void apply(DataSettings next) {
        host.whyDataIsLeftBehind(next.forShard(cluster.membership())).ifPresent(why -> {
            throw new IllegalArgumentException(why);
        });
        settings = next;
        refusedSettings = Optional.empty();
        upkeep.wake();
    }

    /** Shows the operator why newer settings were not applied. */
    public void showRefusedSettings(String why) {
        refusedSettings = Optional.of(why);
    }

    @Override
    public List<ShardView> shards() {
        List<String> problems = new ArrayList<>(trees.problems());
        refusedSettings.ifPresent(problems::add);
        disk.problem().ifPresent(problems::add);
        List<ShardView> views = placed.views(problems);
        topics.settle();
        return views;
    }

    @Override
    public CompletionStage<Void> addVoter(String name, String member) {
        return placed.operations().setVoter(name, member, true);
    }

    @Override
    public CompletionStage<Void> removeVoter(String name, String member) {
        return placed.operations().setVoter(name, member, false);
    }

    @Override
    public CompletionStage<Void> createShard(String name, List<String> members) {
        return placed.operations().create(name, members);
    }

    @Override
    public CompletionStage<Boolean> deleteShard(String name) {
        return placed.operations().delete(name);
    }

    @Override
    public CompletionStage<Void> moveReplica(String name, String from, String to) {
        return placed.operations().move(name, from, to);
    }

    @Override
    public CompletionStage<Void> drain(String member) {
        return placed.operations().drain(member);
    }

    @Override
    public QuotaCheck newQuotaCheck() {
        return trees.newQuotaCheck();
    }

    @Override
    public CompletionStage<DataImport> newImport() {
        return level.reach().thenApply(reached -> trees.newImport());
    }

    /** Ends every registration, fails the commits that are open, and returns once the port and the files are released. */
    @Override
    public void close() {
        trees.close();
        topics.close();
        recording.close();
        upkeep.close();
        placed.close();
        log.close();
        host.close();
        cluster.reportDisk(false);
    }

    private boolean keepUp() {
        logSettings = settings.forShard(cluster.membership());
        log.configure(logSettings);
        // A blank member may yet join a cluster, and must not found a shard for this.
        if (!level.isCurrent() && raising.isDone() && log.isLeader() && log.isReady() && !log.isBlank()) {
            raising = level.reach();
        }
        return disk.share();
    }

    /** What the trees and the topics get from this node. */
    private class Hosting implements TreeHost, TopicHost {
        @Override
        public Duration commitDeadline() {
            return settings.commitDeadline();
        }

        @Override
        public Duration groupGrace() {
            return settings.groupGrace();
        }

        @Override
        public long treesQuota() {
            return settings.treesQuota();
        }

        @Override
        public Optional<String> whyNoRoom() {
            return disk.refusal();
        }

        @Override
        public Optional<String> whyNoRoom(String shard) {
            return shard.equals(LogSettings.DEFAULT_SHARD) ? disk.refusal() : disk.refusalOn(placed.replicasOf(shard));
        }

        @Override
        public Optional<StorageMembers> members() {
            return census.members();
        }

        @Override
        public boolean isMeetingMembers(PlacementWish wish) {
            return census.isMeetingMembers(wish, !placed.isEmpty());
        }

        @Override
        public CompletableFuture<?> reachLevel() {
            return level.reach();
        }

        @Override
        public boolean isAtLevel() {
            return level.isCurrent();
        }

        @Override
        public Optional<String> whyNotAtLevel() {
            return level.obstacle();
        }

        @Override
        public CompletableFuture<byte[]> commit(byte[] command, Duration deadline) {
            long end = host.platform().nanoTime() + deadline.toNanos();
            return log.propose(command, deadline)
                    .thenCompose(result -> ShardMachine.isUnfinished(result)
                            ? awaitRecords(result, end)
                            : CompletableFuture.completedFuture(result));
        }

        /** The commit stands whatever comes of this, so its caller waits for its records until the deadline at most. */
        private CompletableFuture<byte[]> awaitRecords(byte[] result, long end) {
            Platform platform = host.platform();
            return log.readBarrier(Duration.ofNanos(end - platform.nanoTime()))
                    .handle((passed, failure) -> failure == null
                            && end - platform.nanoTime() > 0
                            && machine.buckets().isRecording(TreeResult.revisionOf(result)))
                    .thenCompose(
                            goesOn -> goesOn ? awaitRecords(result, end) : CompletableFuture.completedFuture(result));
        }
    }

    /** Only a cluster at this release's level has placed shards, whatever this member's replica of the default one shows now. */
    private final class PlacedHosting extends Hosting {
        @Override
        public boolean isAtLevel() {
            return true;
        }

        @Override
        public CompletableFuture<?> reachLevel() {
            return CompletableFuture.completedFuture(0);
        }
    }
}
