package io.belfry.testkit.internal.simulation;

import io.belfry.api.Overflow;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.testkit.internal.check.HistoryVerdict;
import io.belfry.testkit.internal.check.RunConditions;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.SignalFact;
import io.belfry.testkit.internal.workload.Application;
import io.belfry.testkit.internal.world.Network;
import io.belfry.testkit.internal.world.NetworkConditions;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.VirtualWorld;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Runs real brokers on a virtual clock and network, through faults that a seed chooses; heals them; and checks the
 * history. The same seed gives the same run.
 */
public final class Simulation {
    private static final int STEPS = 80;
    private static final Duration SHORT_GRACE = Duration.ofSeconds(2);
    private static final Duration LONG_GRACE = Duration.ofHours(1);
    private static final Duration DEADLINE = Duration.ofSeconds(20);

    /**
     * What a run did.
     *
     * @param counts the counters of all its members' runs, added up
     */
    public record Summary(int published, int heard, Map<Counter, Long> counts) {}

    private final VirtualWorld world;
    private final Random random;
    private final List<BrokerView> brokers = new ArrayList<>();
    private final HistoryRecorder recorder;
    private final SignalWorkload workload;
    private final TestHosts hosts;
    private final boolean withOutages;
    private final boolean withExpiry;
    private final Duration absenceLimit;
    private boolean hadOutage;

    private Simulation(long seed) {
        world = new VirtualWorld(seed);
        random = world.random();
        recorder = new HistoryRecorder(world.platform());
        workload = new SignalWorkload(recorder, random);
        withOutages = random.nextInt(3) > 0;
        withExpiry = withOutages && random.nextBoolean();
        absenceLimit = Duration.ofMillis(withExpiry || random.nextBoolean() ? 1500 : 6000);
        world.skewClocks(Duration.ofSeconds(random.nextBoolean() ? 0 : 60));
        hosts = new TestHosts(
                world,
                2 + random.nextInt(3),
                Map.of(
                        "queue.capacity",
                        4 << random.nextInt(5),
                        "slow.after.millis",
                        random.nextBoolean() ? 30 : 1000,
                        "receipt.deadline.millis",
                        DEADLINE.toMillis(),
                        "absence.limit.millis",
                        absenceLimit.toMillis(),
                        "member.grace.millis",
                        (withExpiry ? SHORT_GRACE : LONG_GRACE).toMillis()));
        hosts.all().forEach(this::started);
    }

    /**
     * Runs one seed.
     *
     * @throws AssertionError if a promise was broken; it names the seed
     */
    public static Summary run(long seed) {
        try {
            return new Simulation(seed).play();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + " failed; replay it with bin/simulate --seed " + seed + "\n" + e.getMessage(), e);
        }
    }

    private Summary play() {
        hosts.awaitMembership();
        for (int i = 0; i < 8; i++) {
            workload.subscribe(anyRunning(), Overflow.WAIT);
        }
        for (int step = 0; step < STEPS; step++) {
            step();
            hosts.pass(Duration.ofMillis(random.nextInt(random.nextInt(10) == 0 ? 1500 : 40)));
        }
        heal();
        long calmFrom = recorder.now();
        for (int round = 0; round < 6; round++) {
            for (TestHost host : hosts.running()) {
                workload.publish(host, 2);
                hosts.pass(Duration.ofMillis(250));
            }
        }
        hosts.settle();
        hosts.running().forEach(host -> hosts.await("the list of subscriptions", workload.survey(host)));

        History history = recorder.history();
        List<String> faults = HistoryVerdict.onNotifications(
                history, new RunConditions(hadOutage, withExpiry, false, calmFrom, absenceLimit));
        if (!faults.isEmpty()) {
            throw new AssertionError(String.join("\n", faults.subList(0, Math.min(10, faults.size()))));
        }
        return summary(history);
    }

    private void step() {
        int dice = random.nextInt(100);
        if (dice < 50) {
            workload.publish(anyRunning(), 1 + random.nextInt(random.nextInt(5) == 0 ? 60 : 8));
        } else if (dice < 64) {
            workload.subscribe(anyRunning(), random.nextInt(3) > 0 ? Overflow.WAIT : oneOf(List.of(Overflow.values())));
        } else if (dice < 70) {
            workload.closeOne();
        } else if (dice < 72) {
            updateBundle(anyRunning());
        } else if (dice < 79) {
            changeConditions();
        } else if (withOutages) {
            hadOutage = true;
            outage();
        }
    }

    /** All of a member's instances close, and come again a little later. */
    private void updateBundle(TestHost host) {
        List<Application> closed = workload.closeAll(host);
        for (int round = random.nextInt(4); round > 0; round--) {
            workload.publish(anyRunning(), 2);
            hosts.pass(Duration.ofMillis(random.nextInt(400)));
        }
        closed.forEach(application -> workload.subscribe(host, application, Overflow.WAIT));
    }

    private void changeConditions() {
        world.delayListeners(Duration.ofMillis(random.nextInt(3) == 0 ? 60 : 0));
        hosts.network()
                .setConditions(new NetworkConditions(
                        random.nextBoolean() ? 0 : random.nextDouble(0.25),
                        random.nextInt(4) == 0 ? 0.05 : 0,
                        random.nextInt(4) == 0 ? 0.02 : 0,
                        Duration.ofMillis(random.nextInt(30)),
                        Duration.ofMillis(random.nextInt(1000))));
    }

    private void outage() {
        Network network = hosts.network();
        TestHost host = oneOf(hosts.all());
        if (!host.isRunning()) {
            start(host);
            return;
        }
        switch (random.nextInt(9)) {
            case 0 -> network.cut(host.name(), oneOf(hosts.all()).name());
            case 1 ->
                hosts.all().forEach(other -> {
                    network.cut(host.name(), other.name());
                    network.cut(other.name(), host.name());
                });
            case 2 -> network.freeze(host.name());
            case 3 -> host.broker().useProvider(network.provider(4096 << random.nextInt(5)));
            case 4, 5 -> end(host, random.nextInt(3) == 0);
            default -> network.heal();
        }
    }

    private void end(TestHost host, boolean cleanly) {
        if (hosts.running().size() > 1) {
            workload.ending(host);
            if (cleanly) {
                host.stop();
            } else {
                host.crash();
            }
        }
    }

    /** It publishes before it has met the others. */
    private void start(TestHost host) {
        host.start();
        started(host);
        workload.publish(host, 3);
    }

    private void started(TestHost host) {
        brokers.add(host.broker().view());
        workload.started(host);
    }

    /** Where the grace period is short, a member may stay down, and must then be forgotten. */
    private void heal() {
        hosts.network().heal();
        for (TestHost host : hosts.all()) {
            if (!host.isRunning() && !(withExpiry && random.nextBoolean())) {
                start(host);
            }
        }
        hosts.pass(Duration.ofSeconds(1));
        hosts.network().setConditions(NetworkConditions.FAIR);
        world.delayListeners(Duration.ZERO);
        // Long enough for the grace period, a restart with a clock set back, and a few rounds of gossip.
        hosts.pass(Duration.ofSeconds(9));
        hosts.settle();
    }

    private Summary summary(History history) {
        Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        brokers.forEach(broker -> broker.counters().forEach((counter, n) -> counts.merge(counter, n, Long::sum)));
        return new Summary(
                history.lines(SignalFact.Publish.class).size(),
                history.lines(SignalFact.Heard.class).size(),
                counts);
    }

    private TestHost anyRunning() {
        return oneOf(hosts.running());
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
