package io.belfry.faults.trial;

import io.belfry.faults.rig.Rig;
import java.io.IOException;
import java.util.List;

/** What befalls the packets between nodes. The pushes' endpoint stays within reach of all. */
record NetworkFaults(Blow blow) {
    void partition() throws IOException {
        boolean all = blow.random.nextInt(4) == 0;
        blow.strike(all ? Rig.NODES : List.of(blow.victim), "");
        isolateVictim();
        if (all) {
            part(blow.others.get(0), blow.others.get(1));
        }
        holdAndHeal();
    }

    void oneWay() throws IOException {
        boolean deaf = blow.random.nextBoolean();
        blow.strike(List.of(blow.victim), deaf ? "hears nobody" : "is not heard");
        for (int other : blow.others) {
            blow.rig.wiring().cut(deaf ? other : blow.victim, deaf ? blow.victim : other);
        }
        holdAndHeal();
    }

    /** Two nodes reach only the third. */
    void bridge() throws IOException {
        blow.strike(List.of(blow.victim, blow.others.get(0)), "");
        part(blow.victim, blow.others.get(0));
        holdAndHeal();
    }

    /** Around the times in which a failure is detected and a leader elected. */
    void flap() {
        int times = blow.random.nextInt(3, 6);
        blow.strike(List.of(blow.victim), times + " times");
        for (int i = 0; i < times; i++) {
            blow.pass(300, 2000);
            isolateVictim();
            blow.pass(500, 6000);
            blow.rig.wiring().heal();
        }
        blow.healed();
    }

    void losePackets() throws IOException {
        int percent = blow.random.nextInt(10, 41);
        blow.strike(Rig.NODES, percent + "%");
        for (int sender : Rig.NODES) {
            Rig.NODES.stream()
                    .filter(receiver -> receiver != sender)
                    .forEach(receiver -> blow.rig.wiring().lose(sender, receiver, percent));
        }
        holdAndHeal();
    }

    private void isolateVictim() {
        blow.others.forEach(other -> part(blow.victim, other));
    }

    private void part(int one, int other) {
        blow.rig.wiring().cut(one, other);
        blow.rig.wiring().cut(other, one);
    }

    private void holdAndHeal() throws IOException {
        blow.hold();
        blow.rig.wiring().heal();
        blow.healed();
    }
}
