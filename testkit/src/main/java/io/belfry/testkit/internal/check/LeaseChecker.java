package io.belfry.testkit.internal.check;

import static java.util.Objects.requireNonNull;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.QueueFact.Got;
import io.belfry.testkit.internal.history.QueueFact.Lease;
import io.belfry.testkit.internal.history.QueueFact.Trim;
import io.belfry.testkit.internal.history.QueueFact.Trimmed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An entry has one holder at a time, is deleted once and by its last holder, and then stays deleted. */
record LeaseChecker(History history, Findings findings) {
    /** The log's time counts whole milliseconds. */
    private static final long ROUNDING_NANOS = 2_000_000;

    private record Receipt(Operation<Lease> lease, int number, long at) {}

    void check() {
        Map<Long, Operation<Lease>> leases = history.operations(Lease.class);
        Map<String, List<Receipt>> receipts = new HashMap<>();
        for (HistoryLine<Got> got : history.lines(Got.class)) {
            receipts.computeIfAbsent(got.fact().entry(), unused -> new ArrayList<>())
                    .add(new Receipt(
                            requireNonNull(leases.get(got.fact().lease())),
                            got.fact().receives(),
                            got.at()));
        }
        receipts.forEach(this::checkHolders);
        Map<String, Operation<Trim>> deletions = new HashMap<>();
        for (Operation<Trim> trim : history.operations(Trim.class).values()) {
            if (trim.answer(Trimmed.class).filter(Trimmed::deleted).isEmpty()) {
                continue;
            }
            String entry = trim.call().entry();
            Operation<Trim> other = deletions.put(entry, trim);
            if (other != null) {
                findings.broken("Deleted twice: the entry " + entry + ", by " + other + " and " + trim);
            }
            receipts.getOrDefault(entry, List.of()).stream()
                    .filter(receipt -> receipt.number > trim.call().receives())
                    .forEach(receipt -> findings.broken("Deleted and listed: " + trim + " deleted the entry " + entry
                            + ", yet the later " + receipt.lease + " got it"));
        }
    }

    /** Checks that leases do not overlap. A lease starts no earlier than its call, and the next no later than its own answer. */
    private void checkHolders(String entry, List<Receipt> receipts) {
        receipts.sort(Comparator.comparingInt(Receipt::number));
        for (int i = 1; i < receipts.size(); i++) {
            Receipt first = receipts.get(i - 1);
            Receipt next = receipts.get(i);
            long apart = next.at - first.lease.beganAt();
            if (first.number == next.number
                    || apart + ROUNDING_NANOS < first.lease.call().nanos()) {
                findings.broken("Leased twice: " + first.lease + " and " + next.lease + " got the entry " + entry
                        + " as its receives " + first.number + " and " + next.number + ", within "
                        + apart / 1_000_000 + " ms");
            }
        }
    }
}
