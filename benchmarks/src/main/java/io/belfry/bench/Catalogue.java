package io.belfry.bench;

import io.belfry.bench.harness.ClusterSystem.Work;
import io.belfry.bench.harness.CommitSystem;
import io.belfry.bench.harness.CommitSystem.Kind;
import io.belfry.bench.harness.CrowdedSystem;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.LogSystem;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.ShardedSystem;
import io.belfry.bench.harness.SharedSystem;
import io.belfry.bench.scenarios.Bystander;
import io.belfry.bench.scenarios.ClusterFlood;
import io.belfry.bench.scenarios.ColdDrain;
import io.belfry.bench.scenarios.CommitFlood;
import io.belfry.bench.scenarios.Crowd;
import io.belfry.bench.scenarios.Effort;
import io.belfry.bench.scenarios.EntryCost;
import io.belfry.bench.scenarios.FifoFlood;
import io.belfry.bench.scenarios.Gossip;
import io.belfry.bench.scenarios.IdleCluster;
import io.belfry.bench.scenarios.IdleShards;
import io.belfry.bench.scenarios.KeyedFlood;
import io.belfry.bench.scenarios.LargeGroup;
import io.belfry.bench.scenarios.Latency;
import io.belfry.bench.scenarios.LocalFlood;
import io.belfry.bench.scenarios.LogGrowth;
import io.belfry.bench.scenarios.ManyClaims;
import io.belfry.bench.scenarios.ManyTopics;
import io.belfry.bench.scenarios.NamedSystem;
import io.belfry.bench.scenarios.NodeCost;
import io.belfry.bench.scenarios.RemoteFlood;
import io.belfry.bench.scenarios.Scenario;
import io.belfry.bench.scenarios.Sidecar;
import io.belfry.bench.scenarios.SlowDisk;
import io.belfry.bench.scenarios.SqsLoad;
import io.belfry.bench.scenarios.UrgentUnderFlood;
import io.belfry.bench.systems.AkkaBatched;
import io.belfry.bench.systems.AkkaPubSub;
import io.belfry.bench.systems.BelfryAkka;
import io.belfry.bench.systems.BelfryByKey;
import io.belfry.bench.systems.BelfryData;
import io.belfry.bench.systems.BelfryHazelcast;
import io.belfry.bench.systems.BelfryListener;
import io.belfry.bench.systems.BelfryLocal;
import io.belfry.bench.systems.BelfryLog;
import io.belfry.bench.systems.BelfryMember;
import io.belfry.bench.systems.BelfryOwner;
import io.belfry.bench.systems.BelfryReliable;
import io.belfry.bench.systems.BelfryServers;
import io.belfry.bench.systems.BelfryShards;
import io.belfry.bench.systems.BelfryShared;
import io.belfry.bench.systems.BelfryTopics;
import io.belfry.bench.systems.DisruptorRing;
import io.belfry.bench.systems.ElasticMq;
import io.belfry.bench.systems.Etcd;
import io.belfry.bench.systems.GuavaBus;
import io.belfry.bench.systems.HazelcastBatched;
import io.belfry.bench.systems.HazelcastReliable;
import io.belfry.bench.systems.HazelcastTopic;
import io.belfry.bench.systems.KarafEventAdmin;
import io.belfry.bench.systems.NatsCore;
import io.belfry.bench.systems.NatsJetStream;
import io.belfry.bench.systems.NatsServers;
import io.belfry.bench.systems.OdlRouter;
import io.belfry.bench.systems.PlainTcp;
import io.belfry.bench.systems.RabbitQuorum;
import io.belfry.bench.systems.SyncedFile;
import io.belfry.bench.systems.VertxBus;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every scenario, and the systems that enter it. */
final class Catalogue {
    private static final List<NamedSystem<LocalSystem>> LOCAL_BUSES = List.of(
            new NamedSystem<>("belfry", BelfryLocal.class),
            new NamedSystem<>("odl", OdlRouter.class),
            new NamedSystem<>("eventadmin", KarafEventAdmin.class),
            new NamedSystem<>("guava", GuavaBus.class),
            new NamedSystem<>("vertx", VertxBus.class));

    private static final List<NamedSystem<LocalSystem>> LOCAL = Stream.concat(
                    LOCAL_BUSES.stream(), Stream.of(NamedSystem.<LocalSystem>limit("disruptor", DisruptorRing.class)))
            .toList();

    private static final Sidecar NATS =
            Sidecar.installed(NatsServers.PROGRAM, "On Debian, unpack the package nats-server with dpkg -x.");

    private static final Sidecar ETCD =
            Sidecar.installed(Etcd.PROGRAM, "On Debian, unpack the package etcd-server with dpkg -x.");

    private static final List<NamedSystem<CrowdedSystem>> CROWDED =
            List.of(new NamedSystem<>("belfry", BelfryLocal.class));

    private static final List<NamedSystem<SharedSystem>> SHARED =
            List.of(new NamedSystem<>("belfry", BelfryShared.class));

    private static final List<NamedSystem<LogSystem>> LOG = List.of(new NamedSystem<>("belfry", BelfryLog.class));

    private static final List<NamedSystem<ShardedSystem>> SHARDED =
            List.of(new NamedSystem<>("belfry", BelfryShards.class));

    static final List<Scenario<?>> SCENARIOS = List.of(
            new LocalFlood(1, LOCAL),
            new LocalFlood(8, LOCAL),
            remote(List.of(
                    new NamedSystem<>("belfry-akka", BelfryAkka.class),
                    new NamedSystem<>("belfry-akka-keys", BelfryAkka.WithKeys.class),
                    new NamedSystem<>("akka-pubsub", AkkaPubSub.class),
                    NamedSystem.beside("nats", NatsCore.class, NATS),
                    NamedSystem.limit("akka-batched", AkkaBatched.class))),
            remote(List.of(
                    new NamedSystem<>("belfry-hazelcast", BelfryHazelcast.class),
                    new NamedSystem<>("belfry-hazelcast-keys", BelfryHazelcast.WithKeys.class),
                    new NamedSystem<>("hazelcast-topic", HazelcastTopic.class),
                    NamedSystem.limit("hazelcast-batched", HazelcastBatched.class))),
            remote(List.of(NamedSystem.limit("tcp", PlainTcp.class))),
            reliable(List.of(new NamedSystem<>("belfry-akka", BelfryReliable.OnAkka.class))),
            reliable(List.of(
                    new NamedSystem<>("belfry-hazelcast", BelfryReliable.OnHazelcast.class),
                    new NamedSystem<>("hazelcast-reliable", HazelcastReliable.class))),
            new FifoFlood(List.of(
                    new NamedSystem<>("belfry", BelfryTopics.class),
                    NamedSystem.beside("rabbitmq-quorum", RabbitQuorum.class, Sidecar.rabbitMq("run")),
                    NamedSystem.limit("fsync", SyncedFile.class))),
            new SqsLoad(List.of(
                    new NamedSystem<>("belfry", BelfryTopics.class), new NamedSystem<>("elasticmq", ElasticMq.class))),
            new Latency.Local(LOCAL_BUSES),
            new Latency.RoundTrip(List.of(
                    new NamedSystem<>("belfry-akka", BelfryAkka.class),
                    new NamedSystem<>("akka-pubsub", AkkaPubSub.class),
                    NamedSystem.beside("nats", NatsCore.class, NATS))),
            new Latency.RoundTrip(List.of(
                    new NamedSystem<>("belfry-hazelcast", BelfryHazelcast.class),
                    new NamedSystem<>("hazelcast-topic", HazelcastTopic.class))),
            new Latency.RoundTrip(List.of(NamedSystem.limit("tcp", PlainTcp.class))),
            new ClusterFlood(
                    List.of(Work.TOPIC),
                    Effort.TOPIC,
                    List.of(
                            new NamedSystem<>("belfry", BelfryServers.class),
                            NamedSystem.beside("jetstream", NatsJetStream.class, NATS),
                            NamedSystem.beside("rabbitmq-quorum", RabbitQuorum.class, Sidecar.rabbitMq("cluster")))),
            new ClusterFlood(
                    List.of(Work.COMMIT, Work.SERIAL_COMMIT, Work.SERIAL_READ),
                    Effort.CLUSTER,
                    List.of(
                            new NamedSystem<>("belfry", BelfryServers.class),
                            NamedSystem.beside("etcd", Etcd.class, ETCD))),
            new NodeCost(List.of(new NamedSystem<>("belfry", BelfryMember.class))),
            new CommitFlood(
                    "commit-crowded",
                    new CommitSystem.Load(256, Kind.CROWDED_COMMIT),
                    List.of(new NamedSystem<>("belfry", BelfryData.class))),
            new CommitFlood(
                    "listener-commit",
                    new CommitSystem.Load(256, Kind.LISTENER_COMMIT),
                    List.of(
                            new NamedSystem<>("belfry-async", BelfryListener.Async.class),
                            new NamedSystem<>("belfry-blocking", BelfryListener.Blocking.class))),
            new Crowd(Crowd.Kind.TYPES, 100_000, CROWDED),
            new Crowd(Crowd.Kind.FILTERS, 10_000, CROWDED),
            new LargeGroup(SHARED),
            new KeyedFlood(List.of(
                    new NamedSystem<>("belfry-by-key", BelfryByKey.class),
                    new NamedSystem<>("belfry-owner", BelfryOwner.class))),
            new ManyClaims(List.of(new NamedSystem<>("belfry", BelfryOwner.class))),
            new LogGrowth(LogGrowth.Kind.MANY_CONSUMERS, LOG),
            new LogGrowth(LogGrowth.Kind.SEEK, LOG),
            new LogGrowth(LogGrowth.Kind.BACKLOG_HEAP, LOG),
            new Bystander(SHARED),
            new ColdDrain(SHARED),
            new EntryCost(3, SHARDED),
            new EntryCost(5, SHARDED),
            new SlowDisk(List.of(
                    new NamedSystem<>("belfry", BelfryShards.class, NamedSystem.Kind.BELFRY, SlowDisk.slowSyncs()))),
            new ManyTopics(1, SHARDED),
            new ManyTopics(5, SHARDED),
            new IdleShards(SHARDED),
            new UrgentUnderFlood(List.of(new NamedSystem<>("belfry-akka", BelfryAkka.class))),
            new UrgentUnderFlood(List.of(new NamedSystem<>("belfry-hazelcast", BelfryHazelcast.class))),
            new Gossip(10, 1_000),
            new Gossip(10, 100_000),
            new Gossip(100, 1_000),
            new Gossip(100, 100_000),
            new IdleCluster("akka"),
            new IdleCluster("hazelcast"));

    private Catalogue() {}

    private static RemoteFlood remote(List<NamedSystem<RemoteSystem>> namedSystems) {
        return new RemoteFlood("remote", Optional.empty(), namedSystems);
    }

    private static RemoteFlood reliable(List<NamedSystem<RemoteSystem>> namedSystems) {
        return new RemoteFlood("remote-reliable", Optional.of("remote"), namedSystems);
    }
}
