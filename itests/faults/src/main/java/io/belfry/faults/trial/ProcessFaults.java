package io.belfry.faults.trial;

import io.belfry.cluster.Provider;
import io.belfry.faults.rig.TrialCluster;
import io.belfry.testkit.internal.history.RunFact;
import java.io.IOException;
import java.util.List;

/** The faults of a node's process, and an operator's actions such as restarts and bundle updates. */
record ProcessFaults(InjectedFault injected) {
    /** A month is longer than these topics keep an entry, and an hour than any lease or timeout. */
    private static final int MONTH_HOURS = 30 * 24;

    /** Kills the victim and, for a higher count, others with it. */
    void kill(int count) {
        List<Integer> nodes = count == injected.all.size()
                ? injected.all
                : injected.victimFirst().subList(0, count);
        injected.strike(nodes, "");
        injected.kill(nodes);
        if (count < injected.all.size()) {
            injected.pass(0, 8000);
        }
        injected.start(nodes);
    }

    void freeze() throws IOException {
        injected.strike(List.of(injected.victim), "");
        injected.trialCluster.node(injected.victim).signal("STOP");
        injected.hold();
        injected.trialCluster.node(injected.victim).signal("CONT");
    }

    void restartInTurn() {
        injected.strike(injected.all, "");
        for (int node : injected.others) {
            injected.stop(node);
            injected.coordinator.awaitWhole(injected.start(List.of(node)));
        }
        injected.stop(injected.victim);
        injected.start(List.of(injected.victim));
    }

    /** Restarts the victim with an empty disk, once the other voters have a leader, as the manual requires. */
    void wipe() throws IOException {
        injected.strike(List.of(injected.victim), "");
        injected.kill(List.of(injected.victim));
        injected.trialCluster.disk(injected.victim).moveAway();
        injected.coordinator.awaitCommit();
        injected.start(List.of(injected.victim));
    }

    /** A member of another name, with an empty disk, takes the victim's host and its vote. */
    void replaceVoter() throws IOException {
        TrialCluster trialCluster = injected.trialCluster;
        String successor = trialCluster.member(injected.victim) + "x";
        injected.strike(List.of(injected.victim), "by " + successor);
        injected.insist(injected.others.get(0), "belfry:voter-remove " + trialCluster.member(injected.victim));
        injected.stop(injected.victim);
        trialCluster.disk(injected.victim).moveAway();
        trialCluster.rename(injected.victim, successor);
        injected.coordinator.awaitWhole(injected.start(List.of(injected.victim)));
        injected.insist(injected.others.get(1), "belfry:voter-add " + successor);
    }

    void updateBundle() {
        List<Integer> nodes = injected.random.nextBoolean() ? injected.all : List.of(injected.victim);
        injected.strike(nodes, "");
        nodes.forEach(node -> injected.trialCluster.node(node).exec("bundle:update " + TrialCluster.CLIENT));
    }

    /** To the other provider and back, one node after another. */
    void swapProvider() {
        Provider own = injected.trialCluster.setup().provider();
        Provider other = own == Provider.AKKA ? Provider.HAZELCAST : Provider.AKKA;
        String bundle = "io.belfry.provider." + own.word();
        injected.strike(injected.all, "to " + other.word() + " and back");
        onEach("feature:install " + other.feature() + "; bundle:stop " + bundle);
        injected.coordinator.awaitWhole(System.nanoTime());
        injected.pass(1000, 3000);
        onEach("bundle:start " + bundle + "; feature:uninstall " + other.feature());
    }

    /** Shifts the victim's clock and later restores it, so that it jumps both forward and back. */
    void jumpClock() throws IOException {
        long hours = (injected.random.nextBoolean() ? 1L : -1L) * (injected.random.nextInt(3) == 0 ? 1 : MONTH_HOURS);
        injected.strike(List.of(injected.victim), "by " + hours + " h");
        shiftClock(hours);
        injected.hold();
        shiftClock(0);
    }

    private void shiftClock(long hours) throws IOException {
        long now = System.nanoTime();
        injected.trialCluster.clocks().shift(injected.victim, hours);
        injected.coordinator.awaitFact(
                injected.victim,
                now,
                "seen its clock jump",
                fact -> fact instanceof RunFact.Standing standing && standing.clockHours() == hours);
    }

    private void onEach(String command) {
        injected.victimFirst().forEach(node -> injected.trialCluster.node(node).exec(command));
    }
}
