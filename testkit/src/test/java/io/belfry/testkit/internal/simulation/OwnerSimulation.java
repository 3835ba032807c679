package io.belfry.testkit.internal.simulation;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.testkit.internal.check.HistoryVerdict;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.OwnerFact;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.log.SimulatedShards;
import io.belfry.testkit.internal.workload.OwnerClient;
import io.belfry.testkit.internal.world.Network;
import io.belfry.testkit.internal.world.NetworkConditions;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.VirtualWorld;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs groups under {@code by-key}, {@code owner}, {@code singleton} and {@code exclusive} through the joins, leaves,
 * updates, crashes and partitions that a seed chooses; heals them; and checks the history. The same seed gives the same run.
 */
public final class OwnerSimulation {
    private static final int STEPS = 90;
    private static final Duration ABSENCE_LIMIT = Duration.ofSeconds(10);

    private record Member(StorageNode node, OwnerClient client) {}

    private final VirtualWorld world;
    private final Random random;
    private final Path base;
    private final TestHosts hosts;
    private final SimulatedShards shards;
    private final HistoryRecorder recorder;
    private final Map<String, Member> members = new TreeMap<>();
    private final List<BrokerView> brokers = new ArrayList<>();
    private final boolean withCrashes;
    private final boolean withPartitions;
    private boolean parted;

    private OwnerSimulation(long seed, Path base) {
        this.base = base;
        world = new VirtualWorld(seed);
        random = world.random();
        withCrashes = random.nextInt(4) > 0;
        withPartitions = random.nextBoolean();
        world.skewClocks(Duration.ofSeconds(random.nextBoolean() ? 0 : 60));
        recorder = new HistoryRecorder(world.platform());
        hosts = new TestHosts(
                world,
                3 + random.nextInt(2),
                Map.of(
                        "queue.capacity",
                        4 << random.nextInt(5),
                        "slow.after.millis",
                        200,
                        "lease.millis",
                        2000,
                        "absence.limit.millis",
                        ABSENCE_LIMIT.toMillis()));
        shards = new SimulatedShards(world, hosts);
    }

    /**
     * Runs one seed, and returns how often each kind of fact was noted, and the members' counters.
     *
     * @throws AssertionError if a promise was broken; it names the seed
     */
    public static Map<String, Long> run(long seed) throws IOException {
        Path base = Files.createTempDirectory("belfry-simulation");
        OwnerSimulation simulation = new OwnerSimulation(seed, base);
        try {
            return simulation.play();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + " of owners failed; replay it with bin/simulate --seed " + seed + "\n"
                            + e.getMessage(),
                    e);
        } finally {
            simulation.hosts.close();
            simulation.members.values().forEach(member -> member.node().close());
            ReplicaFolder.delete(base);
        }
    }

    private Map<String, Long> play() {
        hosts.all().forEach(this::started);
        hosts.awaitMembership();
        IntStream.range(0, OwnerClient.KEYS).forEach(key -> anyClient().claim(key));
        for (int step = 0; step < STEPS; step++) {
            step();
            pass(random.nextInt(random.nextInt(10) == 0 ? 3000 : 40));
        }
        heal();
        long calmFrom = recorder.now();
        for (String policy : OwnerClient.POLICIES) {
            for (int key = 0; key < OwnerClient.KEYS; key++) {
                var unused = anyClient().issue(policy, key);
            }
        }
        hosts.settle();

        History history = recorder.history();

        List<String> faults = new ArrayList<>(HistoryVerdict.onOwners(history));
        Set<Long> handled = history.lines(OwnerFact.Handled.class).stream()
                .map(line -> line.fact().event())
                .collect(Collectors.toSet());
        history.operations(OwnerFact.Issue.class).values().stream()
                .filter(event -> event.beganAt() > calmFrom && !(event.succeeded() && handled.contains(event.id())))
                .forEach(event -> faults.add("Left out after healing: " + event.call() + ", " + event.end()));
        if (!faults.isEmpty()) {
            throw new AssertionError(String.join("\n", faults.subList(0, Math.min(10, faults.size()))));
        }
        Map<String, Long> counts = new TreeMap<>();
        history.lines().forEach(line -> counts.merge(line.fact().getClass().getSimpleName(), 1L, Long::sum));
        for (Counter counter : List.of(
                Counter.HANDOVERS,
                Counter.PASSED_OVER,
                Counter.CHOSEN_AGAIN,
                Counter.DROPPED_DECLINED,
                Counter.DROPPED_UNCLAIMED)) {
            brokers.forEach(
                    broker -> counts.merge(counter.word(), broker.counters().get(counter), Long::sum));
        }
        return counts;
    }

    private void step() {
        int dice = random.nextInt(100);
        OwnerClient client = anyClient();
        String policy = oneOf(OwnerClient.POLICIES);
        if (dice < 45) {
            issue(client, 1 + random.nextInt(random.nextInt(4) == 0 ? 60 : 10));
        } else if (dice < 53) {
            client.join(policy);
        } else if (dice < 59) {
            client.leave(policy);
        } else if (dice < 71) {
            client.claim(random.nextInt(OwnerClient.KEYS));
        } else if (dice < 73) {
            client.release(random.nextInt(OwnerClient.KEYS));
        } else if (dice < 79) {
            update(client);
        } else if (dice < 85) {
            world.delayListeners(Duration.ofMillis(random.nextInt(3) == 0 ? 60 : 0));
            hosts.network()
                    .setConditions(new NetworkConditions(
                            random.nextBoolean() ? 0 : random.nextDouble(0.1),
                            random.nextInt(4) == 0 ? 0.05 : 0,
                            0,
                            Duration.ofMillis(random.nextInt(30)),
                            Duration.ofMillis(random.nextInt(1000))));
        } else if (dice < 92 && withCrashes) {
            endOrStart(oneOf(hosts.all()));
        } else if (dice >= 92 && withPartitions) {
            partOrMend(oneOf(hosts.all()));
        }
    }

    /** As a bundle's update does it, in the middle of a stream. */
    private void update(OwnerClient client) {
        issue(anyClient(), 20);
        OwnerClient.POLICIES.forEach(client::leave);
        issue(anyClient(), 20);
        pass(random.nextInt(300));
        OwnerClient.POLICIES.forEach(client::join);
        IntStream.range(0, 3).forEach(turn -> client.claim(random.nextInt(OwnerClient.KEYS)));
        issue(anyClient(), 20);
    }

    private void endOrStart(TestHost host) {
        if (!host.isRunning()) {
            host.start();
            started(host);
        } else if (members.size() > 1) {
            issue(anyClient(), 20);
            Member member = members.remove(host.name());
            boolean cleanly = random.nextInt(3) == 0;
            if (cleanly) {
                OwnerClient.POLICIES.forEach(member.client()::leave);
            }
            recorder.noteEnding(host);
            if (cleanly) {
                member.node().close();
                host.stop();
            } else {
                host.crash();
                member.node().close();
            }
        }
    }

    private void partOrMend(TestHost host) {
        if (parted && random.nextBoolean()) {
            mend();
            return;
        }
        parted = true;
        recorder.noteFault(new RunFact.Struck("partition", List.of(host.name()), ""));
        Network network = hosts.network();
        switch (random.nextInt(4)) {
            case 0 -> network.cut(host.name(), oneOf(hosts.all()).name());
            case 1 -> network.freeze(host.name());
            default ->
                hosts.all().stream().filter(other -> !other.equals(host)).forEach(other -> {
                    network.cut(host.name(), other.name());
                    network.cut(other.name(), host.name());
                });
        }
    }

    private void mend() {
        hosts.network().heal();
        parted = false;
        // A member that has restarted with its clock set back is let in only after five seconds.
        pass(5000);
        recorder.noteFault(new RunFact.Healed("partition"));
    }

    private void heal() {
        hosts.all().stream().filter(host -> !host.isRunning()).forEach(this::endOrStart);
        mend();
        hosts.network().setConditions(NetworkConditions.FAIR);
        world.delayListeners(Duration.ZERO);
        OwnerClient.POLICIES.forEach(anyClient()::join);
        pass(2000);
        members.values().forEach(member -> member.client().join(OwnerClient.OWNER));
        IntStream.range(0, OwnerClient.KEYS).forEach(key -> anyClient().claim(key));
        hosts.settle();
    }

    private void started(TestHost host) {
        StorageNode node = StorageNode.start(
                host.broker().services(), DataSettings.parse(Map.of(), base.resolve(host.name())), shards.hostOn(host));
        Journal journal = recorder.journalOn(host);
        BrokerView view = host.broker().view();
        brokers.add(view);
        journal.note(new RunFact.Started(
                host.name() + "-"
                        + view.members().stream()
                                .filter(MemberView::isLocal)
                                .findAny()
                                .orElseThrow()
                                .incarnation()
                                .orElseThrow(),
                recorder.now()));
        DataBroker data = node.data("test");
        OwnerClient client = new OwnerClient(host.client(), view, journal, random, token -> {
            var unused = data.newTransaction()
                    .requireToken(token)
                    .put(LogicalDatastoreType.OPERATIONAL, DataPath.of("token"), token)
                    .commit()
                    .thenAccept(commit -> journal.note(new OwnerFact.Fenced(token, commit.revision())));
        });
        members.put(host.name(), new Member(node, client));
        OwnerClient.POLICIES.stream().filter(policy -> random.nextInt(4) > 0).forEach(client::join);
        issue(client, 3);
    }

    private void issue(OwnerClient client, int count) {
        for (int i = 0; i < count; i++) {
            var unused = client.issue();
        }
    }

    private void pass(int millis) {
        hosts.pass(Duration.ofMillis(millis));
    }

    private OwnerClient anyClient() {
        return oneOf(List.copyOf(members.values())).client();
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
