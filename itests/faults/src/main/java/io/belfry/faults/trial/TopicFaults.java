package io.belfry.faults.trial;

import io.belfry.cluster.Console;
import io.belfry.faults.rig.Rig;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Topic;
import java.util.List;

/** What an operator does to the topics while they are in use. */
record TopicFaults(Blow blow) {
    private static final String ALARMS = Topic.ALARMS.word();

    /** The alarms' binding gives way to another, with one in force throughout. A node then replays all of that. */
    void rebind() {
        blow.strike(List.of(blow.victim), "and a restart");
        String prefix = Console.quote(ALARMS + "*");
        blow.insist(blow.victim, "belfry:topic-bind " + ALARMS + " " + prefix);
        blow.insist(blow.victim, "belfry:topic-unbind " + ALARMS + " " + ALARMS);
        blow.pass(500, 3000);
        blow.insist(blow.victim, "belfry:topic-bind " + ALARMS + " " + ALARMS);
        blow.insist(blow.victim, "belfry:topic-unbind " + ALARMS + " " + prefix);
        blow.kill(List.of(blow.victim));
        blow.start(List.of(blow.victim));
        blow.healed();
    }

    /** Every topic gets the smallest quota, in the default mode, until a client has been refused. */
    void fill() {
        blow.strike(Rig.NODES, "");
        long start = System.nanoTime();
        setQuotas("1024");
        blow.conductor.awaitFact(
                blow.victim,
                start,
                "met a full topic",
                fact -> fact instanceof Fact.Undone undone && undone.why().contains("is at its quota"));
        blow.pass(2000, 8000);
        setQuotas("''");
        blow.healed();
    }

    private void setQuotas(String bytes) {
        for (Topic topic : Topic.values()) {
            blow.insist(blow.victim, "belfry:topic-create --quota " + bytes + " " + topic.word());
        }
    }
}
