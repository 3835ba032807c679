package io.belfry.testkit.internal.workload;

import io.belfry.api.Event;
import io.belfry.api.EventListener;
import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.SignalFact;
import java.util.concurrent.atomic.AtomicInteger;

/** A listener that notes what it hears. A flaky one throws at its first try of some at-least-once events. */
final class Recorder<T extends Signal> implements EventListener<T> {
    private static final int FLAKY_ONE_IN = 19;

    private final Journal journal;
    private final long instance;
    private final boolean flaky;
    private final AtomicInteger callers = new AtomicInteger();
    private long thrownOn;

    Recorder(Journal journal, long instance, boolean flaky) {
        this.journal = journal;
        this.instance = instance;
        this.flaky = flaky;
    }

    /** A hash of what a listener sees of an event. It is the same in every JVM. */
    static int digest(Signal signal, Priority priority, Guarantee guarantee, String publisher) {
        String kind = signal instanceof Signal.Up ? "up" : "down";
        return (kind + signal.key() + signal.padding() + priority + guarantee + publisher).hashCode();
    }

    @Override
    public void onEvent(Event<T> event) {
        long number = event.notification().number();
        if (flaky && number % FLAKY_ONE_IN == 0 && event.guarantee() == Guarantee.AT_LEAST_ONCE && thrownOn != number) {
            thrownOn = number;
            throw new IllegalStateException("A flaky listener");
        }
        int content = digest(event.notification(), event.priority(), event.guarantee(), event.publisherId());
        noteAlone(new SignalFact.Heard(instance, number, content, event.id()));
    }

    @Override
    public void onMissed(long count) {
        noteAlone(new SignalFact.Missed(instance, count));
    }

    private void noteAlone(SignalFact fact) {
        if (callers.incrementAndGet() > 1) {
            journal.note(new RunFact.Surprise("two threads were in the listener " + instance + " at once"));
        }
        try {
            journal.note(fact);
        } finally {
            callers.decrementAndGet();
        }
    }
}
