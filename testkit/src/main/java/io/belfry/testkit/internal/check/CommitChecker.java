package io.belfry.testkit.internal.check;

import static io.belfry.testkit.internal.history.History.NEVER;

import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.DataFact.Commit;
import io.belfry.testkit.internal.history.DataFact.Read;
import io.belfry.testkit.internal.history.DataFact.Saw;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Commits and reads are linearizable. No search is needed, since the revisions propose an order: it is a linearization if
 * replaying it gives what every read and transaction saw, and nothing in it precedes what had ended before it began.
 */
record CommitChecker(History history, CommitOrder order, Findings findings) {
    /** An operation's place in the order. A read follows its revision's commit; one with an unknown outcome counts as never ending. */
    private record Place(long revision, boolean isRead, Operation<?> operation) {
        long endedAt() {
            return operation.succeeded() ? operation.endedAt() : NEVER;
        }

        @Override
        public String toString() {
            return operation + " at revision " + revision;
        }
    }

    void check() {
        List<Place> places = new ArrayList<>();
        Map<String, Operation<Commit>> lastOfClient = new HashMap<>();
        order.commits.forEach((revision, commit) -> {
            places.add(new Place(revision, false, commit));
            checkIsolation(revision, commit);
            Operation<Commit> before = lastOfClient.put(commit.start().client(), commit);
            if (before != null && before.beganAt() > commit.beganAt()) {
                findings.broken("Out of order: " + commit + " took effect after the later " + before);
            }
        });
        for (Operation<Read> read : history.operations(Read.class).values()) {
            read.answer(Saw.class).ifPresent(saw -> {
                places.add(new Place(saw.revision(), true, read));
                if (order.contradicts(saw.revision(), saw.registers())) {
                    findings.broken("Wrong read: " + read + " gave " + saw + ", not " + order.stateAt(saw.revision()));
                }
            });
        }
        checkRealTime(places);
    }

    private void checkIsolation(long revision, Operation<Commit> commit) {
        order.stateAt(revision - 1)
                .ifPresent(state -> commit.call().read().forEach((register, value) -> {
                    long present = state.getOrDefault(register, DataFact.ABSENT);
                    if (present != value) {
                        findings.broken("Lost update: " + commit + " read " + value + " in " + register
                                + ", and committed over " + present);
                    }
                }));
    }

    /** Checks the order against real time. Reads of one revision may be in any order, so they are sorted by when they began. */
    private void checkRealTime(List<Place> places) {
        places.sort(Comparator.comparingLong(Place::revision)
                .thenComparing(Place::isRead)
                .thenComparingLong(place -> place.operation.beganAt()));
        Place firstToEnd = null;
        for (int i = places.size() - 1; i >= 0; i--) {
            Place place = places.get(i);
            if (firstToEnd != null && firstToEnd.endedAt() < place.operation.beganAt()) {
                findings.broken("Not linearizable: " + place + " began after " + firstToEnd + " had ended");
            }
            if (firstToEnd == null || place.endedAt() < firstToEnd.endedAt()) {
                firstToEnd = place;
            }
        }
    }
}
