package io.belfry.bench;

import io.belfry.bench.harness.CommitSystem;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.scenarios.CommitFlood;
import io.belfry.bench.scenarios.Entrant;
import io.belfry.bench.scenarios.LocalFlood;
import io.belfry.bench.scenarios.RemoteFlood;
import io.belfry.bench.scenarios.Scenario;
import io.belfry.bench.systems.AkkaPubSub;
import io.belfry.bench.systems.BelfryAkka;
import io.belfry.bench.systems.BelfryData;
import io.belfry.bench.systems.BelfryHazelcast;
import io.belfry.bench.systems.BelfryLocal;
import io.belfry.bench.systems.HazelcastTopic;
import io.belfry.bench.systems.OdlRouter;
import java.util.List;

/** Every scenario, and the systems that enter it. */
final class Catalogue {
    private static final List<Entrant<LocalSystem>> LOCAL =
            List.of(new Entrant<>("belfry", BelfryLocal.class), new Entrant<>("odl", OdlRouter.class));

    private static final List<Entrant<RemoteSystem>> REMOTE = List.of(
            new Entrant<>("belfry-akka", BelfryAkka.class),
            new Entrant<>("akka-pubsub", AkkaPubSub.class),
            new Entrant<>("belfry-hazelcast", BelfryHazelcast.class),
            new Entrant<>("hazelcast-topic", HazelcastTopic.class));

    private static final List<Entrant<CommitSystem>> COMMIT = List.of(new Entrant<>("belfry", BelfryData.class));

    static final List<Scenario<?>> SCENARIOS = List.of(
            new LocalFlood(1, LOCAL),
            new LocalFlood(8, LOCAL),
            new RemoteFlood("remote", REMOTE),
            new CommitFlood("commit", new CommitSystem.Load(256, false), COMMIT),
            new CommitFlood("commit-serial", new CommitSystem.Load(1, false), COMMIT),
            new CommitFlood("commit-crowded", new CommitSystem.Load(256, true), COMMIT));

    private Catalogue() {}
}
