package io.belfry.http.actions;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rules that all batches share. One that breaks them is refused whole. */
final class BatchRules {
    static final int MAX_ENTRIES = 10;

    private BatchRules() {}

    /** The entries by their ids, in order. */
    static Map<String, Parameters> of(List<Parameters> entries) {
        if (entries.isEmpty()) {
            throw new AwsFault(AwsError.EMPTY_BATCH, "The batch has no entry.");
        }
        if (entries.size() > MAX_ENTRIES) {
            throw new AwsFault(
                    AwsError.TOO_MANY_ENTRIES,
                    "The batch has " + entries.size() + " entries, but may have " + MAX_ENTRIES + " at most.");
        }
        Map<String, Parameters> byId = new LinkedHashMap<>();
        for (Parameters entry : entries) {
            String id = entry.text("Id").orElse("");
            if (!Names.isId(id)) {
                throw new AwsFault(
                        AwsError.INVALID_ID,
                        "The id " + AwsFault.quote(id) + " must be 1 to 80 letters, digits, - and _.");
            }
            if (byId.put(id, entry) != null) {
                throw new AwsFault(AwsError.REPEATED_ID, "Two entries have the id " + AwsFault.quote(id) + ".");
            }
        }
        return byId;
    }
}
