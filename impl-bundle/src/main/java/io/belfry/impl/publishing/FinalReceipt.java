package io.belfry.impl.publishing;

import io.belfry.api.Receipt;
import java.util.UUID;

/** A receipt. Its event's id is spelled out only when somebody asks. */
record FinalReceipt(UUID id, int chosen, int dropped, int unreachable) implements Receipt {
    @Override
    public String eventId() {
        return id.toString();
    }

    @Override
    public String toString() {
        return "Receipt[" + id + ": " + chosen + " chosen, " + dropped + " dropped, " + unreachable + " unreachable]";
    }
}
