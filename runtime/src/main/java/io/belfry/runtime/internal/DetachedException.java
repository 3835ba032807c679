package io.belfry.runtime.internal;

import org.jspecify.annotations.Nullable;

/**
 * An application's exception as words and lines alone. Karaf keeps its latest log entries in memory, where the original
 * would hold the class of each of its frames, and so the loader of a bundle that has gone.
 */
final class DetachedException extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int MAX_CAUSES = 16;

    private DetachedException(Throwable original, int causes) {
        super(RateLimitedLog.oneLine(original.toString()), causes == 0 ? null : of(original.getCause(), causes - 1));
        setStackTrace(original.getStackTrace());
    }

    static @Nullable DetachedException of(@Nullable Throwable original) {
        return of(original, MAX_CAUSES);
    }

    private static @Nullable DetachedException of(@Nullable Throwable original, int causes) {
        return original == null ? null : new DetachedException(original, causes);
    }

    /** This thread may be a publisher's, with the application's frames on it. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
