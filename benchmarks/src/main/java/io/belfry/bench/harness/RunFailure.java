package io.belfry.bench.harness;

/** A run that gives no figure: an event went astray, or a JVM did not start, ended or stopped answering. */
public final class RunFailure extends RuntimeException {
    public RunFailure(String message) {
        super(message);
    }

    public RunFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
