package io.belfry.faults.trial;

import java.io.IOException;
import java.util.List;

/** The faults of the network between nodes. The webhook receiver stays reachable from every node. */
record NetworkFaults(InjectedFault injected) {
    void partition() throws IOException {
        boolean all = injected.random.nextInt(4) == 0;
        injected.strike(all ? injected.all : List.of(injected.victim), "");
        isolateVictim();
        for (int one : all ? injected.others : List.<Integer>of()) {
            injected.others.stream().filter(other -> other > one).forEach(other -> part(one, other));
        }
        holdAndHeal();
    }

    void oneWay() throws IOException {
        boolean deaf = injected.random.nextBoolean();
        injected.strike(List.of(injected.victim), deaf ? "hears nobody" : "is not heard");
        for (int other : injected.others) {
            injected.trialCluster.networkRules().cut(deaf ? other : injected.victim, deaf ? injected.victim : other);
        }
        holdAndHeal();
    }

    /** Two nodes reach only the others. */
    void bridge() throws IOException {
        injected.strike(List.of(injected.victim, injected.others.get(0)), "");
        part(injected.victim, injected.others.get(0));
        holdAndHeal();
    }

    /** Isolates and reconnects the victim repeatedly, for about as long as failure detection and an election take. */
    void flap() {
        int times = injected.random.nextInt(3, 6);
        injected.strike(List.of(injected.victim), times + " times");
        for (int i = 0; i < times; i++) {
            injected.pass(300, 2000);
            isolateVictim();
            injected.pass(500, 6000);
            injected.trialCluster.networkRules().heal();
        }
    }

    void losePackets() throws IOException {
        int percent = injected.random.nextInt(10, 41);
        injected.strike(injected.all, percent + "%");
        for (int sender : injected.all) {
            injected.all.stream()
                    .filter(receiver -> receiver != sender)
                    .forEach(receiver -> injected.trialCluster.networkRules().lose(sender, receiver, percent));
        }
        holdAndHeal();
    }

    private void isolateVictim() {
        injected.others.forEach(other -> part(injected.victim, other));
    }

    private void part(int one, int other) {
        injected.trialCluster.networkRules().cut(one, other);
        injected.trialCluster.networkRules().cut(other, one);
    }

    private void holdAndHeal() throws IOException {
        injected.hold();
        injected.trialCluster.networkRules().heal();
    }
}
