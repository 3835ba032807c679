package io.belfry.mdsal;

import io.belfry.api.Event;
import java.util.Map;
import java.util.Optional;

/**
 * What an event says, in its metadata, of the MD-SAL that it came from.
 *
 * @param heard whether that had a listener of its own for it
 */
record MdsalOrigin(String member, boolean heard, String revision) {
    static final String KEY = "mdsal";

    /** A recorded event that is published again keeps its metadata but gets a new id, and no MD-SAL has seen that. */
    static Optional<MdsalOrigin> of(Event<?> event) {
        var metadata = event.metadata();
        if (metadata.get(KEY) instanceof Map<?, ?> mark
                && event.id().equals(metadata.get("message_id"))
                && mark.get("member") instanceof String member
                && mark.get("heard") instanceof Boolean heard
                && mark.get("revision") instanceof String revision) {
            return Optional.of(new MdsalOrigin(member, heard, revision));
        }
        return Optional.empty();
    }

    Map<String, Object> toJson() {
        return Map.of("member", member, "heard", heard, "revision", revision);
    }
}
