package io.belfry.cluster;

/** A failure whose message is all that the user needs to see. */
public final class ClusterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one from a message that names the thing, the cause and the way out. */
    public ClusterException(String message) {
        super(message);
    }

    /** Keeps the cause, for a test's report. */
    public ClusterException(String message, Throwable cause) {
        super(message, cause);
    }
}
