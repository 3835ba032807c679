package io.belfry.api;

import java.util.List;

/** Why a receipt failed. Listeners that it does not name may still have heard the event. */
public final class PublishException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The kinds of failure. Later releases may add more. */
    public enum Reason {
        /** The broker had no room for the event, did not learn in time who listens, or has stopped. Nobody got it. */
        REFUSED,
        /** The event is too large or too deep, or cannot be encoded. No other member got it. */
        UNENCODABLE,
        /** A listener threw on every attempt or could not be given the event, or a selector failed. */
        FAILED,
        /** Somebody had not confirmed by the deadline, and may or may not have heard the event. */
        UNKNOWN,
        /**
         * A sharing group has been unreachable for longer than the absence limit, or this member cannot know all who
         * listen. Every other listener has the event.
         */
        ABSENT
    }

    private final Reason reason;
    private final String eventId;
    private final List<String> unconfirmed;

    /** Makes one without a stack trace, which would only show the broker's own thread. */
    public PublishException(Reason reason, String eventId, List<String> unconfirmed, String message) {
        super(message, null, true, false);
        this.reason = reason;
        this.eventId = eventId;
        this.unconfirmed = List.copyOf(unconfirmed);
    }

    /** The kind of failure. */
    public Reason reason() {
        return reason;
    }

    /** The event's {@link Event#id() id}. */
    public String eventId() {
        return eventId;
    }

    /** The {@link InstanceLocator#id() ids} of the instances that were chosen and did not confirm. */
    public List<String> unconfirmed() {
        return unconfirmed;
    }
}
