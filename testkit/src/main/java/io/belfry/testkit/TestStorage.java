package io.belfry.testkit;

import io.belfry.api.data.DataBroker;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.testkit.internal.log.SimulatedGroup;
import io.belfry.testkit.internal.log.SimulatedShards;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.World;
import io.belfry.topic.managed.BundleScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** The trees, topics and buckets of a {@link TestCluster}, on a simulated log. The topics' files are in a temporary folder. */
final class TestStorage implements TestHosts.Activity {
    /** The settings of {@code io.belfry.data.cfg} that mean something without a real log. */
    static final Set<String> SETTINGS = Set.of("commit.deadline.millis", "group.grace.millis", "trees.max.bytes");

    /** One run of a member's storage, with the services of a bundle called {@code test}. */
    record Services(StorageNode node, DataBroker data, TopicService topics, BucketService buckets) {}

    private final Map<String, ?> settings;
    private final SimulatedShards shards;
    private final Path folder;
    private final Map<String, Services> running = new ConcurrentSkipListMap<>();

    TestStorage(World world, TestHosts hosts, Map<String, ?> settings) {
        this.settings = settings;
        this.shards = new SimulatedShards(world, hosts);
        try {
            folder = Files.createTempDirectory("belfry-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Services of(TestHost host) {
        Services services = running.get(host.name());
        if (services == null) {
            throw new IllegalStateException(host.name() + " is not running.");
        }
        return services;
    }

    Optional<String> leader() {
        return shards.home().leader();
    }

    boolean isCaughtUp() {
        return shards.groups().stream().allMatch(SimulatedGroup::isCaughtUp);
    }

    void start(TestHost host) {
        host.broker().expectBindings(true);
        StorageNode node = StorageNode.start(
                host.broker().services(),
                DataSettings.parse(settings, folder.resolve(host.name())),
                shards.hostOn(host));
        BundleScope scope = new BundleScope("test");
        running.put(host.name(), new Services(node, node.data("test"), node.topics(scope), node.buckets(scope)));
    }

    /** Listeners end before storage does, as an application's bundle stops first. */
    void stop(TestHost host) {
        StorageNode node = of(host).node();
        host.client().close();
        running.remove(host.name());
        node.close();
        host.stop();
    }

    void crash(TestHost host) {
        StorageNode node = of(host).node();
        running.remove(host.name());
        host.crash(() -> shards.crash(host.name()));
        node.close();
    }

    /** A member without a majority can finish nothing, and so is not waited for. */
    @Override
    public boolean isIdle() {
        return isCaughtUp()
                && running.entrySet().stream()
                        .allMatch(each -> !shards.home().hasMajority(each.getKey())
                                || each.getValue().node().isIdle());
    }

    @Override
    public long progress() {
        return shards.groups().stream().mapToLong(SimulatedGroup::length).sum();
    }

    void deleteFiles() {
        try {
            ReplicaFolder.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
