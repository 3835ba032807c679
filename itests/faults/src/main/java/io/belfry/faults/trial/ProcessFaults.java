package io.belfry.faults.trial;

import io.belfry.cluster.Provider;
import io.belfry.faults.rig.Rig;
import io.belfry.testkit.internal.history.RunFact;
import java.io.IOException;
import java.util.List;

/** What befalls a node's process, and what an operator does to it. */
record ProcessFaults(Blow blow) {
    /** A month is longer than these topics keep an entry, and an hour than any lease or timeout. */
    private static final int MONTH_HOURS = 30 * 24;

    void killOne() {
        kill(List.of(blow.victim));
    }

    void killTwo() {
        kill(List.of(blow.victim, blow.others.get(0)));
    }

    void killAll() {
        kill(Rig.NODES);
    }

    void freeze() throws IOException {
        blow.strike(List.of(blow.victim), "");
        blow.rig.node(blow.victim).signal("STOP");
        blow.hold();
        blow.rig.node(blow.victim).signal("CONT");
        blow.healed();
    }

    void restartInTurn() {
        blow.strike(Rig.NODES, "");
        for (int node : blow.others) {
            blow.stop(node);
            blow.conductor.awaitWhole(blow.start(List.of(node)));
        }
        blow.stop(blow.victim);
        blow.start(List.of(blow.victim));
        blow.healed();
    }

    /** The manual asks that the other voters have a leader. */
    void wipe() throws IOException {
        blow.strike(List.of(blow.victim), "");
        blow.kill(List.of(blow.victim));
        blow.rig.disk(blow.victim).moveAway();
        blow.conductor.awaitCommit();
        blow.start(List.of(blow.victim));
        blow.healed();
    }

    /** A member of another name, with an empty disk, takes the victim's host and its vote. */
    void replaceVoter() throws IOException {
        Rig rig = blow.rig;
        String successor = rig.member(blow.victim) + "x";
        blow.strike(List.of(blow.victim), "by " + successor);
        blow.insist(blow.others.get(0), "belfry:voter-remove " + rig.member(blow.victim));
        blow.stop(blow.victim);
        rig.disk(blow.victim).moveAway();
        rig.rename(blow.victim, successor);
        blow.conductor.awaitWhole(blow.start(List.of(blow.victim)));
        blow.insist(blow.others.get(1), "belfry:voter-add " + successor);
        blow.healed();
    }

    void updateBundle() {
        List<Integer> nodes = blow.random.nextBoolean() ? Rig.NODES : List.of(blow.victim);
        blow.strike(nodes, "");
        nodes.forEach(node -> blow.rig.node(node).exec("bundle:update " + Rig.CLIENT));
        blow.healed();
    }

    /** To the other provider and back, one node after another. */
    void swapProvider() {
        Provider own = blow.rig.setup().provider();
        Provider other = own == Provider.AKKA ? Provider.HAZELCAST : Provider.AKKA;
        String bundle = "io.belfry.provider." + own.word();
        blow.strike(Rig.NODES, "to " + other.word() + " and back");
        onEach("feature:install " + other.feature() + "; bundle:stop " + bundle);
        blow.conductor.awaitWhole(System.nanoTime());
        blow.pass(1000, 3000);
        onEach("bundle:start " + bundle + "; feature:uninstall " + other.feature());
        blow.healed();
    }

    /** Each jump has its return, so a clock always moves both ways. */
    void jumpClock() throws IOException {
        long hours = (blow.random.nextBoolean() ? 1L : -1L) * (blow.random.nextInt(3) == 0 ? 1 : MONTH_HOURS);
        blow.strike(List.of(blow.victim), "by " + hours + " h");
        shiftClock(hours);
        blow.hold();
        shiftClock(0);
        blow.healed();
    }

    private void shiftClock(long hours) throws IOException {
        long now = System.nanoTime();
        blow.rig.clocks().shift(blow.victim, hours);
        blow.conductor.awaitFact(
                blow.victim,
                now,
                "seen its clock jump",
                fact -> fact instanceof RunFact.Standing standing && standing.clockHours() == hours);
    }

    private void kill(List<Integer> nodes) {
        blow.strike(nodes, "");
        blow.kill(nodes);
        if (nodes.size() < Rig.NODES.size()) {
            blow.pass(0, 8000);
        }
        blow.start(nodes);
        blow.healed();
    }

    private void onEach(String command) {
        blow.rig.node(blow.victim).exec(command);
        blow.others.forEach(node -> blow.rig.node(node).exec(command));
    }
}
