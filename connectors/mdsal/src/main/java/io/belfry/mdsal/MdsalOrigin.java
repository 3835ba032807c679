package io.belfry.mdsal;

import io.belfry.api.Event;
import java.util.Map;
import java.util.Optional;

/**
 * What an event says, in its metadata, of the MD-SAL that it came from.
 *
 * @param heard whether that MD-SAL handed the event to a listener directly
 * @param withheld whether it had listeners that follow the policy, and so have not heard it
 */
record MdsalOrigin(String member, boolean heard, boolean withheld, String revision) {
    static final String KEY = "mdsal";

    /** Reads the origin. A replayed event has none: it keeps its metadata but gets a new id, and no MD-SAL has delivered it. */
    static Optional<MdsalOrigin> of(Event<?> event) {
        var metadata = event.metadata();
        if (metadata.get(KEY) instanceof Map<?, ?> mark
                && event.id().equals(metadata.get("message_id"))
                && mark.get("member") instanceof String member
                && mark.get("heard") instanceof Boolean heard
                && mark.get("revision") instanceof String revision) {
            return Optional.of(new MdsalOrigin(member, heard, mark.containsKey("withheld"), revision));
        }
        return Optional.empty();
    }

    Map<String, Object> toJson() {
        return withheld
                ? Map.of("member", member, "heard", heard, "withheld", true, "revision", revision)
                : Map.of("member", member, "heard", heard, "revision", revision);
    }
}
