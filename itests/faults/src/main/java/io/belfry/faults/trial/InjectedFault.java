package io.belfry.faults.trial;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.Polling;
import io.belfry.faults.rig.TrialCluster;
import io.belfry.testkit.internal.history.RunFact;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One injected fault: the nodes that it hits, its random source, and when it ends. */
final class InjectedFault {
    /** Injects a fault, and takes its cause away again. */
    interface Script {
        void play(InjectedFault injected) throws IOException;
    }

    final TrialCluster trialCluster;
    final ClientCoordinator coordinator;
    final Random random;

    /** The leader half of the time, and else a follower. */
    final int victim;

    /** The other nodes, in any order. */
    final List<Integer> others;

    final List<Integer> all;

    private final String fault;
    private final Script script;
    private final @Nullable InjectedFault meanwhile;
    private final int leader;
    private String account = "";
    private long healedAt;

    /** Chooses the victim, among the eligible nodes if there are any. If {@code meanwhile} is given, that fault is injected while this one lasts. */
    InjectedFault(
            String fault,
            Script script,
            ClientCoordinator coordinator,
            Random random,
            @Nullable InjectedFault meanwhile,
            IntPredicate eligible) {
        this.fault = fault;
        this.script = script;
        this.trialCluster = coordinator.trialCluster;
        this.coordinator = coordinator;
        this.random = random;
        this.meanwhile = meanwhile;
        leader = coordinator.leader();
        all = trialCluster.setup().nodes();
        List<Integer> nodes = new ArrayList<>(all);
        nodes.remove(Integer.valueOf(leader));
        int drawn = random.nextBoolean() ? leader : nodes.get(random.nextInt(nodes.size()));
        nodes.add(leader);
        Collections.shuffle(nodes, random);
        victim = Stream.concat(Stream.of(drawn), nodes.stream())
                .filter(eligible::test)
                .findFirst()
                .orElse(drawn);
        nodes.remove(Integer.valueOf(victim));
        others = List.copyOf(nodes);
    }

    /** Returns once the fault has been injected, and has ended. */
    void deal() throws IOException {
        script.play(this);
        coordinator.journal().note(new RunFact.Healed(fault));
        healedAt = System.nanoTime();
    }

    void strike(List<Integer> nodes, String how) {

        account = fault + " " + (nodes.equals(all) ? "all" : names(nodes));
        remark(how);
        coordinator
                .journal()
                .note(new RunFact.Struck(
                        fault, nodes.stream().map(ClientCoordinator::host).toList(), how));
    }

    List<Integer> victimFirst() {
        return Stream.concat(Stream.of(victim), others.stream()).toList();
    }

    String names(List<Integer> nodes) {
        return nodes.stream()
                .map(node -> ClientCoordinator.host(node) + (node == leader ? "*" : ""))
                .collect(Collectors.joining(" and "));
    }

    void remark(String words) {
        account += words.isEmpty() ? "" : ", " + words;
    }

    /** Lets the fault last for a random time: sometimes too short to be noticed, and sometimes longer than every deadline. */
    void hold() throws IOException {
        if (meanwhile == null) {
            pass(2000, 18_000);
        } else {
            pass(500, 5000);
            meanwhile.deal();
            pass(500, 5000);
        }
    }

    void pass(int leastMillis, int mostMillis) {
        coordinator.pass(Duration.ofMillis(random.nextInt(leastMillis, mostMillis)));
    }

    /** The name of the fault that runs during this one, if any, and then this one's. */
    List<String> faults() {
        return meanwhile == null ? List.of(fault) : List.of(meanwhile.fault, fault);
    }

    long healedAt() {
        return healedAt;
    }

    /** Retries a command for a minute, since the shard refuses it during an election, which a busy machine can cause at any time. */
    void insist(int node, String command) {
        if (!Polling.holdsWithin(Duration.ofMinutes(1), () -> succeeds(node, command))) {
            trialCluster.node(node).exec(command);
        }
    }

    void kill(List<Integer> nodes) {
        nodes.forEach(this::ending);
        trialCluster.kill(nodes);
    }

    void stop(int node) {
        ending(node);
        if (!trialCluster.stop(node)) {
            remark(ClientCoordinator.host(node) + " took over 30 s to stop and was killed");
        }
    }

    /** Starts nodes, and returns a moment before that. */
    long start(List<Integer> nodes) {
        long now = System.nanoTime();
        trialCluster.start(nodes);
        return now;
    }

    @Override
    public String toString() {
        return meanwhile == null ? account : meanwhile + ", during " + account;
    }

    private void ending(int node) {
        coordinator.journal().note(new RunFact.Ending(ClientCoordinator.host(node)));
    }

    private boolean succeeds(int node, String command) {
        try {
            trialCluster.node(node).exec(command);
            return true;
        } catch (ClusterException e) {
            return false;
        }
    }
}
