package io.belfry.http.wire;

import io.belfry.api.queue.QueueException;
import io.belfry.http.spool.Spools;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;

/** A refusal that the client is told of. */
public final class Fault extends RuntimeException {
    private static final int MAX_QUOTED = 100;

    private final Problem problem;

    public Fault(Problem problem, String message) {
        super(message, null, false, false);
        this.problem = problem;
    }

    /** What a failure means to a client. One that nothing here expects is {@link Problem#INTERNAL}. */
    public static Fault of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (failure instanceof Fault fault) {
            return fault;
        }
        if (failure instanceof QueueException refusal) {
            return new Fault(problemOf(refusal.reason()), String.valueOf(refusal.getMessage()));
        }
        if (failure instanceof TimeoutException) {
            return new Fault(
                    Problem.UNAVAILABLE,
                    "The shard has not answered in time. The call may yet take effect. Try again.");
        }
        if (failure instanceof Spools.Exhausted) {
            return new Fault(Problem.UNAVAILABLE, failure.getMessage() + " Try again.");
        }
        return new Fault(Problem.INTERNAL, "The call failed inside Belfry. The node's log has the cause.");
    }

    /** A client's text, short enough for a message. */
    public static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + '"';
    }

    public Problem problem() {
        return problem;
    }

    public String text() {
        return String.valueOf(getMessage());
    }

    private static Problem problemOf(QueueException.Reason reason) {
        return switch (reason) {
            case INVALID -> Problem.INVALID;
            case NO_SUCH_TOPIC -> Problem.NO_SUCH_TOPIC;
            case NO_SUCH_BUCKET -> Problem.NO_SUCH_BUCKET;
            case INVALID_MARKER -> Problem.INVALID_HANDLE;
            case NOT_LEASED -> Problem.NOT_IN_FLIGHT;
            case TOO_LARGE -> Problem.TOO_LARGE;
            case FULL, LIMIT -> Problem.OVER_LIMIT;
            case UNAVAILABLE, UNKNOWN -> Problem.UNAVAILABLE;
        };
    }
}
