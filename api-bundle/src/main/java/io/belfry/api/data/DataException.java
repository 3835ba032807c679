package io.belfry.api.data;

/** Why a commit, a read or a change of voters did not succeed. */
public final class DataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The kinds of failure. After all but {@link #UNKNOWN}, nothing has changed. Later releases may add more. */
    public enum Reason {
        /** It cannot be done as asked, such as a write beneath a leaf, or a read of a value that does not fit its record. */
        INVALID,
        /** Something that the transaction read has changed since. Read again, and try again. */
        CONFLICT,
        /** The shard had no leader or no room in time, this member's replica is stopped, or a bucket's topic is full. */
        UNAVAILABLE,
        /** It was sent and not answered in time. It may have taken effect, or may yet, but only once. */
        UNKNOWN,
        /** The transaction's fencing token is outdated: its lease has ended, and another instance may be active. */
        FENCED
    }

    private final Reason reason;

    /** Makes one without a stack trace, which would only show Belfry's own thread. */
    public DataException(Reason reason, String message) {
        super(message, null, true, false);
        this.reason = reason;
    }

    /** The kind of failure. */
    public Reason reason() {
        return reason;
    }
}
