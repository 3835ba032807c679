package io.belfry.api.queue;

/** Why a call on a topic or a bucket did not succeed. */
public final class QueueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The kinds of failure. After all but {@link #UNKNOWN}, nothing has changed. Later releases may add more. */
    public enum Reason {
        /** A name, an attribute, a message or a number is not allowed, or the topic is pushed and cannot be listed. */
        INVALID,
        /** There is no topic or consumer of that name. */
        NO_SUCH_TOPIC,
        /** There is no bucket of that name. */
        NO_SUCH_BUCKET,
        /** A marker is forged, of another topic or from a peek, or two markers are not a range. */
        INVALID_MARKER,
        /** The lease that a marker names has ended. */
        NOT_LEASED,
        /** A message, or a batch of them, is too large. */
        TOO_LARGE,
        /** The topic is at its quota, and rejects. */
        FULL,
        /** There would be too many topics, consumers, bindings, leases, deduplication ids or waiting calls. */
        LIMIT,
        /** The shard had no leader or no room in time, or this member's replica is stopped. */
        UNAVAILABLE,
        /** It was sent and not answered in time. It may have taken effect, or may yet, but only once. */
        UNKNOWN,
        /** It needs every member to have run this release, and the message names those that have not. */
        UNSUPPORTED
    }

    private final Reason reason;

    /** Makes one without a stack trace, which would only show Belfry's own thread. */
    public QueueException(Reason reason, String message) {
        super(message, null, true, false);
        this.reason = reason;
    }

    /** The kind of failure. */
    public Reason reason() {
        return reason;
    }
}
