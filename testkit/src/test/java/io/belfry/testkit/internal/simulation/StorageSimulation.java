package io.belfry.testkit.internal.simulation;

import static java.util.Objects.requireNonNull;

import io.belfry.api.NotificationFilter;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.testkit.internal.check.HistoryVerdict;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.TestTopic;
import io.belfry.testkit.internal.log.SimulatedGroup;
import io.belfry.testkit.internal.log.SimulatedShards;
import io.belfry.testkit.internal.workload.Ledger;
import io.belfry.testkit.internal.workload.Messages;
import io.belfry.testkit.internal.workload.Refusals;
import io.belfry.testkit.internal.workload.Registers;
import io.belfry.testkit.internal.workload.TopicReader;
import io.belfry.testkit.internal.world.Network;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.VirtualWorld;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;

/**
 * Runs real trees, topics and buckets on {@link SimulatedShards}, through faults that a seed chooses; heals them; and checks the
 * history, with the clients and the checkers of {@code bin/faults}. The same seed gives the same run.
 */
public final class StorageSimulation {
    private static final int STEPS = 120;

    /** Longer than every deadline and lease. */
    private static final Duration CALM = Duration.ofSeconds(12);

    private static final Map<String, String> SETTINGS = Map.of("commit.deadline.millis", "5000");

    /** What a run did: its leaders, and how often each kind of fact was noted, or each failure. */
    public record Summary(long leaders, Map<String, Long> facts) {}

    /** What most of a run's work is. */
    enum Focus {
        STORAGE,
        CONSUMERS,
        SHARDS
    }

    private record Member(
            StorageNode node,
            Journal journal,
            Registers registers,
            Messages messages,
            TopicReader reader,
            Ledger ledger) {}

    private final VirtualWorld world;
    private final Random random;
    private final Path base;
    private final boolean stragglers;
    private final Focus focus;
    private final ShardOperator operator;
    private final TestHosts hosts;
    private final SimulatedShards shards;
    private final HistoryRecorder recorder;
    private final Map<String, Member> members = new TreeMap<>();

    private StorageSimulation(long seed, Path base, Focus focus) {
        this.focus = focus;
        this.base = base;
        stragglers = seed % 2 == 1;
        world = new VirtualWorld(seed);
        random = world.random();
        world.skewClocks(Duration.ofHours(random.nextInt(2)));
        recorder = new HistoryRecorder(world.platform());
        hosts = new TestHosts(
                world,
                focus == Focus.SHARDS ? random.nextInt(4, 6) : random.nextInt(5) == 0 ? 5 : 3,
                Map.of("receipt.deadline.millis", 6000, "absence.limit.millis", 6000));
        shards = new SimulatedShards(world, hosts);
        operator = new ShardOperator(hosts, shards, random);
    }

    /**
     * Runs one seed, with the topics' segments in a temporary folder.
     *
     * @throws AssertionError if a promise was broken; it names the seed
     */
    public static Summary run(long seed) throws IOException {
        return run(seed, Focus.STORAGE);
    }

    static Summary run(long seed, Focus focus) throws IOException {
        Path base = Files.createTempDirectory("belfry-simulation");
        StorageSimulation simulation = new StorageSimulation(seed, base, focus);
        try {
            return simulation.play();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + " of " + focus.name().toLowerCase(Locale.ROOT)
                            + " failed; replay it with bin/simulate --seed " + seed + "\n" + e.getMessage(),
                    e);
        } finally {
            simulation.hosts.close();
            simulation.members.values().forEach(member -> member.node().close());
            ReplicaFolder.delete(base);
        }
    }

    private Summary play() {
        hosts.all().forEach(this::startStorage);
        hosts.awaitMembership();
        prepare(anyMember().node());
        for (int step = 0; step < STEPS; step++) {
            if (random.nextInt(8) == 0) {
                fault();
            }
            if (focus == Focus.SHARDS && random.nextInt(5) == 0) {
                Member member = anyMember();
                watch(member, operator.act(member.node()));
            }
            work(anyMember());
            hosts.pass(Duration.ofMillis(random.nextInt(random.nextInt(12) == 0 ? 1500 : 20)));
        }
        heal();
        for (Member member : members.values()) {
            hosts.await("an inspection", member.messages().inspect());
        }
        drain(anyMember());
        hosts.pass(Duration.ofSeconds(1));
        for (Member member : members.values()) {
            hosts.await("the topics' accounts", member.messages().noteTotals());
            member.registers().noteReplica();
        }
        History history = recorder.history();

        List<String> faults = new ArrayList<>(HistoryVerdict.onStorage(history));
        faults.addAll(operator.check(members.values().stream().map(Member::node).toList()));
        if (!faults.isEmpty()) {
            throw new AssertionError(String.join("\n", faults.subList(0, Math.min(10, faults.size()))));
        }
        Map<String, Long> facts = history.lines().stream()
                .collect(Collectors.groupingBy(line -> kindOf(line.fact()), TreeMap::new, Collectors.counting()));
        facts.putAll(operator.counts());
        return new Summary(
                shards.groups().stream().mapToLong(SimulatedGroup::term).sum(), facts);
    }

    private void prepare(StorageNode node) {
        for (TestTopic topic : TestTopic.values()) {
            hosts.await(
                    "a topic",
                    node.topics()
                            .create(
                                    topic.word(),
                                    Map.of(
                                            TopicAttributes.MAX_PART_SIZE,
                                            "4096",
                                            TopicAttributes.MAX_ENTRY_SIZE,
                                            "2048")));
        }
        hosts.await(
                "a source of dead letters",
                node.topics()
                        .create(
                                TestTopic.SPOILED,
                                Map.of(
                                        TopicAttributes.DEAD_LETTER_TOPIC,
                                        TestTopic.LETTERS.word(),
                                        TopicAttributes.MAX_RECEIVE_COUNT,
                                        "1")));
        String changes = TestTopic.CHANGES.word();
        hosts.await(
                "a binding",
                node.topics().bind(TestTopic.ALARMS.word(), TestTopic.ALARMS.word(), NotificationFilter.any()));
        hosts.await("a bucket", node.buckets().name(changes, LogicalDatastoreType.CONFIGURATION, DataPath.of(changes)));
        hosts.await(
                "its binding",
                node.buckets()
                        .bind(changes, BucketBinding.builder(changes, changes).build()));
        hosts.pass(Duration.ofSeconds(1));
    }

    private void work(Member member) {
        CompletionStage<?> call = focus != Focus.STORAGE && random.nextInt(4) > (focus == Focus.SHARDS ? 2 : 0)
                ? member.ledger().work()
                : switch (random.nextInt(14)) {
                    case 0, 1, 2 -> member.registers().commit();
                    case 3, 4 -> member.registers().read();
                    case 5 -> member.messages().send(TestTopic.JOBS);
                    case 6 -> member.messages().store();
                    case 7 -> member.messages().raiseAlarm();
                    case 8, 9 -> member.messages().send(TestTopic.LETTERS);
                    case 10, 11 -> member.messages().spoil();
                    default -> member.reader().work();
                };
        watch(member, call);
    }

    private static void watch(Member member, CompletionStage<?> call) {
        var unused = call.whenComplete((result, failure) -> {
            if (failure != null && Refusals.outcomeOf(failure).isEmpty()) {
                member.journal().note(new RunFact.Surprise("a call ended in " + Refusals.causeOf(failure)));
            }
        });
    }

    private void fault() {
        TestHost host = oneOf(hosts.all());
        if (!host.isRunning()) {
            start(host);
            return;
        }
        Network network = hosts.network();
        SimulatedGroup group = oneOf(shards.groups());
        switch (random.nextInt(stragglers ? 13 : 11)) {
            case 0 -> network.cut(host.name(), oneOf(hosts.all()).name());
            case 1 ->
                hosts.all().stream()
                        .filter(other -> !other.equals(host))
                        .forEach(other -> network.cut(host.name(), other.name()));
            case 2, 3 -> {
                if (members.size() > 1) {
                    end(host, random.nextInt(3) == 0);
                }
            }
            case 4 -> group.depose();
            case 5 -> group.reload(host.name());
            case 6, 7 -> {
                shards.conditions()
                        .set(random.nextBoolean() ? 0 : random.nextDouble(0.2), Duration.ofMillis(random.nextInt(80)));
                world.delayListeners(Duration.ofMillis(random.nextInt(3) == 0 ? 30 : 0));
            }
            case 11, 12 -> group.setStraggler(host.name(), Duration.ofMillis(random.nextInt(1500)));
            default -> network.heal();
        }
    }

    private void heal() {
        hosts.network().heal();
        hosts.all().stream().filter(host -> !host.isRunning()).forEach(this::start);
        shards.conditions().set(0, Duration.ofMillis(1));
        shards.groups().forEach(group -> group.setStraggler("", Duration.ZERO));
        world.delayListeners(Duration.ZERO);
        hosts.pass(CALM);
        operator.awaitRest(anyMember().node());
    }

    private void drain(Member member) {
        hosts.await(() -> "the topics to be emptied", () -> {
            hosts.await("a receive", member.messages().spoil());
            Arrays.stream(TestTopic.values())
                    .forEach(turn -> hosts.await("a receive", member.reader().drain()));
            boolean empty = operator.hasRelayedAll()
                    && hosts.await("the topics", member.node().topics().topics()).stream()
                            .allMatch(topic -> topic.isAvailable()
                                    && topic.consumers().stream().allMatch(consumer -> consumer.lag() == 0))
                    && operator.hasRelayedAll();
            hosts.pass(Duration.ofMillis(empty ? 0 : 1000));
            return empty;
        });
    }

    private void start(TestHost host) {
        host.start();
        startStorage(host);
    }

    private void startStorage(TestHost host) {
        StorageNode node = StorageNode.start(
                host.broker().services(), DataSettings.parse(SETTINGS, base.resolve(host.name())), shards.hostOn(host));
        Journal journal = recorder.journalOn(host);
        journal.note(new RunFact.Started(host.name() + recorder.now(), recorder.now()));
        members.put(
                host.name(),
                new Member(
                        node,
                        journal,
                        new Registers(node.data("test"), journal, random),
                        new Messages(node.topics(), host.client(), journal, () -> false),
                        new TopicReader(node.topics(), journal, random),
                        focus == Focus.STORAGE
                                ? null
                                : new Ledger(
                                        node.topics(), host.client(), journal, random, focus == Focus.SHARDS ? 3 : 1)));
    }

    private void end(TestHost host, boolean cleanly) {
        recorder.noteEnding(host);
        StorageNode node = requireNonNull(members.remove(host.name())).node();
        if (cleanly) {
            node.close();
            host.stop();
        } else {
            host.crash(() -> shards.crash(host.name()));
            node.close();
        }
    }

    private static String kindOf(Fact fact) {
        return fact instanceof Fact.Undone undone
                ? undone.outcome().name()
                : fact.getClass().getSimpleName();
    }

    private Member anyMember() {
        return oneOf(List.copyOf(members.values()));
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
