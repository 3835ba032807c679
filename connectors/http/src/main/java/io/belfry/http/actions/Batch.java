package io.belfry.http.actions;

import io.belfry.http.wire.Fault;
import io.belfry.http.wire.Parameters;
import io.belfry.http.wire.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rules that all batches share. One that breaks them is refused whole. */
final class Batch {
    static final int MAX_ENTRIES = 10;

    private Batch() {}

    /** The entries by their ids, in order. */
    static Map<String, Parameters> of(List<Parameters> entries) {
        if (entries.isEmpty()) {
            throw new Fault(Problem.EMPTY_BATCH, "The batch has no entry.");
        }
        if (entries.size() > MAX_ENTRIES) {
            throw new Fault(
                    Problem.TOO_MANY_ENTRIES,
                    "The batch has " + entries.size() + " entries, but may have " + MAX_ENTRIES + " at most.");
        }
        Map<String, Parameters> byId = new LinkedHashMap<>();
        for (Parameters entry : entries) {
            String id = entry.text("Id").orElse("");
            if (!Names.isValid(id)) {
                throw new Fault(
                        Problem.INVALID_ID, "The id " + Fault.quote(id) + " must be 1 to 80 letters, digits, - and _.");
            }
            if (byId.put(id, entry) != null) {
                throw new Fault(Problem.REPEATED_ID, "Two entries have the id " + Fault.quote(id) + ".");
            }
        }
        return byId;
    }
}
