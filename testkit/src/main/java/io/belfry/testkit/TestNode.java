package io.belfry.testkit;

import io.belfry.api.JsonCodec;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.ShardAdmin;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Values;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import java.util.List;

/** One member of a {@link TestCluster}. The services that it returns are valid only until the member stops or crashes. */
public final class TestNode {
    private final TestCluster cluster;
    private final TestHosts hosts;
    private final TestHost host;

    TestNode(TestCluster cluster, TestHost host) {
        this.cluster = cluster;
        this.hosts = cluster.hosts();
        this.host = host;
    }

    /** Its name, such as {@code node-1}. */
    public String name() {
        return host.name();
    }

    /** The service, as a bundle called {@code test} would get it. */
    public NotificationProviderService broker() {
        return host.client();
    }

    /** Its data trees. */
    public DataBroker data() {
        return cluster.storage().of(host).data();
    }

    /** Its topics. */
    public TopicService topics() {
        return cluster.storage().of(host).topics();
    }

    /** Its buckets. */
    public BucketService buckets() {
        return cluster.storage().of(host).buckets();
    }

    /** Its view of the shards, with which a test can make, move and drain them. The default shard's voters cannot be changed. */
    public ShardAdmin shards() {
        return cluster.storage().of(host).node();
    }

    /** The codec, with the cluster's {@linkplain TestCluster#addValueType value types}. */
    public JsonCodec codec() {
        return Values.CODEC;
    }

    /** What health would say of its declarations and consumers, one sentence each. */
    public List<String> problems() {
        return cluster.storage().of(host).node().applicationProblems();
    }

    /** What an operator sees of it. */
    public BrokerView view() {
        return host.broker().view();
    }

    /** Changes one setting, as in {@code io.belfry.cfg}. The names of the member and cluster need it stopped. */
    public void set(String key, Object value) {
        host.set(key, value);
    }

    /** Holds its frames, both ways, until the cluster is {@link TestCluster#heal healed}. Nobody notices. */
    public void freeze() {
        hosts.network().freeze(name());
    }

    /** Ends it without a word to the others, and returns once they have noticed. */
    public void crash() {
        cluster.crash(host);
        hosts.awaitMembership();
    }

    /** Stops it cleanly, and returns once the others have noticed. */
    public void stop() {
        cluster.stop(host);
        hosts.awaitMembership();
    }

    /** Starts it again, with its stored data and the {@linkplain TestCluster#install installed} applications but no other subscription, and returns once it has met the others. */
    public void start() {
        cluster.start(host);
    }

    TestHost host() {
        return host;
    }
}
