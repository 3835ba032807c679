package io.belfry.impl.publishing;

import io.belfry.api.Receipt;
import java.util.List;
import java.util.UUID;

/** A receipt. Its event's id is spelled out only when somebody asks. */
record FinalReceipt(UUID id, int chosen, int dropped, List<String> unreachableInstances, List<String> endedGroups)
        implements Receipt {
    @Override
    public String eventId() {
        return id.toString();
    }

    @Override
    public int unreachable() {
        return unreachableInstances.size();
    }

    @Override
    public String toString() {
        return "Receipt[" + id + ": " + chosen + " chosen, " + dropped + " dropped, " + unreachable() + " unreachable"
                + (unreachableInstances.isEmpty() ? "" : " " + unreachableInstances)
                + (endedGroups.isEmpty() ? "" : ", ended groups " + endedGroups) + "]";
    }
}
