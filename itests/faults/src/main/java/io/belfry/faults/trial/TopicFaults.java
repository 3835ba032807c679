package io.belfry.faults.trial;

import io.belfry.cluster.NodeConsole;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.TestTopic;
import java.util.List;

/** What an operator does to the topics while they are in use. */
record TopicFaults(InjectedFault injected) {
    private static final String ALARMS = TestTopic.ALARMS.word();

    /** Replaces the alarms' binding and restores it, with one always in force. Then restarts a node, which replays those changes. */
    void rebind() {
        injected.strike(List.of(injected.victim), "and a restart");
        String prefix = NodeConsole.quote(ALARMS + "*");
        injected.insist(injected.victim, "belfry:topic-bind " + ALARMS + " " + prefix);
        injected.insist(injected.victim, "belfry:topic-unbind " + ALARMS + " " + ALARMS);
        injected.pass(500, 3000);
        injected.insist(injected.victim, "belfry:topic-bind " + ALARMS + " " + ALARMS);
        injected.insist(injected.victim, "belfry:topic-unbind " + ALARMS + " " + prefix);
        injected.kill(List.of(injected.victim));
        injected.start(List.of(injected.victim));
    }

    /** Every topic gets the smallest quota, in the default mode, until a client has been refused. */
    void fill() {
        injected.strike(injected.all, "");
        long start = System.nanoTime();
        setQuotas("1024");
        injected.coordinator.awaitFact(
                injected.victim,
                start,
                "met a full topic",
                fact -> fact instanceof Fact.Undone undone && undone.why().contains("is at its quota"));
        injected.pass(2000, 8000);
        setQuotas("''");
    }

    private void setQuotas(String bytes) {
        for (TestTopic topic : TestTopic.values()) {
            injected.insist(injected.victim, "belfry:topic-create --quota " + bytes + " " + topic.word());
        }
    }
}
