package io.belfry.testkit.internal.simulation;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a simulation did and saw. Moments are places in one sequence of all that happened. */
final class History {
    static final long NEVER = Long.MAX_VALUE;

    /** One start of one member. */
    static final class Run {
        final String member;
        final BrokerView view;
        boolean ended;

        Run(String member, BrokerView view) {
            this.member = member;
            this.view = view;
        }

        long count(Counter counter) {
            return view.counters().getOrDefault(counter, 0L);
        }
    }

    static final class Instance {
        final Run run;
        final Application application;
        final boolean evenKeysOnly;
        final List<Hearing> hearings = new ArrayList<>();
        String id = "";
        long spreadAt = NEVER;
        long closedAt = NEVER;
        long missed;

        Instance(Run run, Application application, boolean evenKeysOnly) {
            this.run = run;
            this.application = application;
            this.evenKeysOnly = evenKeysOnly;
        }

        boolean isOpen() {
            return closedAt == NEVER && !run.ended;
        }

        boolean wants(Publication event) {
            return application.type().isInstance(event.signal)
                    && (!evenKeysOnly || event.signal.key() % 2 == 0)
                    && (!application.policy().equals("local") || run.equals(event.run));
        }

        @Override
        public String toString() {
            return id + " of " + application.group();
        }
    }

    static final class Publication {
        final Signal signal;
        final Run run;
        final Priority priority;
        final Guarantee guarantee;
        final long at;

        /** How often its publisher had chosen anew before it. */
        final long chosenAgainBefore;

        @Nullable
        Receipt receipt;

        @Nullable
        PublishException failure;

        long settledAt = NEVER;

        Publication(Signal signal, Run run, MessageProperties properties, long at, long chosenAgainBefore) {
            this.signal = signal;
            this.run = run;
            this.priority = properties.priority();
            this.guarantee = properties.guarantee();
            this.at = at;
            this.chosenAgainBefore = chosenAgainBefore;
        }

        boolean isReliable() {
            return guarantee == Guarantee.AT_LEAST_ONCE;
        }

        @Override
        public String toString() {
            return "event " + signal.number() + " (" + priority + ", " + guarantee + ", from " + run.member + ")";
        }
    }

    /**
     * A listener returned from an event.
     *
     * @param perhapsChosenAnew whether its publisher had chosen any event anew since publishing it
     */
    record Hearing(Event<? extends Signal> event, long at, boolean perhapsChosenAnew) {
        int number() {
            return event.notification().number();
        }
    }

    final List<Run> runs = new ArrayList<>();
    final List<Instance> instances = new ArrayList<>();

    /** By number. */
    final List<Publication> publications = new ArrayList<>();

    /** Whether a member was ever cut off, frozen or stopped. Bad weather does not count. */
    boolean hadOutage;

    /** Whether a member may have given up on another that was still running. */
    boolean hadExpiry;

    /** From here on nothing failed and no subscription changed. */
    long calmFrom = NEVER;

    private long moment;

    long now() {
        return ++moment;
    }
}
