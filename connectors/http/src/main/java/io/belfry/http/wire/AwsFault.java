package io.belfry.http.wire;

import io.belfry.api.queue.QueueException;
import io.belfry.web.internal.Spools;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;

/** A refusal that the client is told of. */
public final class AwsFault extends RuntimeException {
    private static final int MAX_QUOTED = 100;

    private final AwsError problem;

    public AwsFault(AwsError problem, String message) {
        super(message, null, false, false);
        this.problem = problem;
    }

    /** The refusal of a parameter's value. */
    public static AwsFault invalid(String message) {
        return new AwsFault(AwsError.INVALID, message);
    }

    /** The refusal of something that AWS does and Belfry does not. */
    public static AwsFault unsupported(String message) {
        return new AwsFault(AwsError.UNSUPPORTED, message);
    }

    /** What a failure means to a client. One that nothing here expects is {@link AwsError#INTERNAL}. */
    public static AwsFault of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (failure instanceof AwsFault fault) {
            return fault;
        }
        if (failure instanceof QueueException refusal) {
            return new AwsFault(problemOf(refusal.reason()), String.valueOf(refusal.getMessage()));
        }
        if (failure instanceof TimeoutException) {
            return new AwsFault(
                    AwsError.UNAVAILABLE,
                    "The shard has not answered in time. The call may yet take effect. Try again.");
        }
        if (failure instanceof Spools.Exhausted) {
            return new AwsFault(AwsError.UNAVAILABLE, failure.getMessage() + " Try again.");
        }
        return new AwsFault(AwsError.INTERNAL, "The call failed inside Belfry. The node's log has the cause.");
    }

    /** A client's text, short enough for a message. */
    public static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + '"';
    }

    public AwsError problem() {
        return problem;
    }

    public String text() {
        return String.valueOf(getMessage());
    }

    private static AwsError problemOf(QueueException.Reason reason) {
        return switch (reason) {
            case INVALID -> AwsError.INVALID;
            case NO_SUCH_TOPIC -> AwsError.NO_SUCH_TOPIC;
            case NO_SUCH_BUCKET -> AwsError.NO_SUCH_BUCKET;
            case INVALID_MARKER -> AwsError.INVALID_HANDLE;
            case NOT_LEASED -> AwsError.NOT_IN_FLIGHT;
            case TOO_LARGE -> AwsError.TOO_LARGE;
            case FULL, LIMIT -> AwsError.OVER_LIMIT;
            case UNAVAILABLE, UNKNOWN, UNSUPPORTED -> AwsError.UNAVAILABLE;
        };
    }
}
