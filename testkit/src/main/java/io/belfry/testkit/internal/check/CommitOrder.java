package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.DataFact.Commit;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The order that the cluster claims for its commits, and the registers after each. Answers, reads, events and S3 records
 * all name a revision with its commit, so the order also places commits whose outcome their client never learnt.
 */
final class CommitOrder {
    /** By revision. */
    final NavigableMap<Long, Operation<Commit>> commits = new TreeMap<>();

    private final Map<Long, Operation<Commit>> calls;
    private final Map<Long, Long> revisions = new HashMap<>();
    private final List<Map<String, Long>> states = new ArrayList<>();
    private final Findings findings;

    CommitOrder(History history, Findings findings) {
        this.findings = findings;
        calls = history.operations(Commit.class);
        for (HistoryLine<?> line : history.lines()) {
            if (line.fact() instanceof DataFact.Committed answer) {
                claim(answer.revision(), answer.id());
            } else if (line.fact() instanceof DataFact.Recorded record) {
                claim(record.revision(), record.commit());
            } else if (line.fact() instanceof DataFact.Saw read) {
                claim(read.revision(), read.registers());
            } else if (line.fact() instanceof DataFact.Changed event) {
                claim(event.revision(), event.after());
            } else if (line.fact() instanceof DataFact.Replica replica) {
                claim(replica.revision(), replica.registers());
            }
        }
        replay();
    }

    long last() {
        return commits.isEmpty() ? 0 : commits.lastKey();
    }

    /** The registers at a revision, if every commit up to it is known. */
    Optional<Map<String, Long>> stateAt(long revision) {
        return revision >= 0 && revision < states.size() ? Optional.of(states.get((int) revision)) : Optional.empty();
    }

    /** Whether the registers are known to have been otherwise at the revision. */
    boolean contradicts(long revision, Map<String, Long> registers) {
        return stateAt(revision).filter(state -> !state.equals(registers)).isPresent();
    }

    private void claim(long revision, Map<String, Long> registers) {
        Long commit = registers.get(DataFact.LAST);
        if (commit != null) {
            claim(revision, commit);
        }
    }

    private void claim(long revision, long id) {
        Operation<Commit> commit = calls.get(id);
        if (commit == null || commit.failed() || revision < 1) {
            findings.broken(
                    "Invented: revision " + revision + " is of commit " + id + ", which failed or was never made");
            return;
        }
        Long earlier = revisions.put(id, revision);
        if (earlier != null && earlier == revision) {
            return;
        }
        if (earlier != null) {
            findings.broken("Applied twice: " + commit + " has the revisions " + earlier + " and " + revision);
        }
        Operation<Commit> rival = commits.put(revision, commit);
        if (rival != null && rival.id() != id) {
            findings.lost("Lost commit: revision " + revision + " was " + rival + ", and is now " + commit);
        }
    }

    private void replay() {
        Map<String, Long> state = new TreeMap<>();
        states.add(Map.of());
        for (long revision = 1; revision <= last(); revision++) {
            Operation<Commit> commit = commits.get(revision);
            if (commit == null) {
                findings.unsettled("Skipped: no client, listener or consumer has heard of revision " + revision);
                return;
            }
            commit.call().puts().forEach(register -> state.put(register, commit.id()));
            commit.call().deletes().forEach(state::remove);
            states.add(new TreeMap<>(state));
        }
    }
}
