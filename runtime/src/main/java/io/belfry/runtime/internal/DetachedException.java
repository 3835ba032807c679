package io.belfry.runtime.internal;

import org.jspecify.annotations.Nullable;

/**
 * A copy of an application's exception with only its text and stack trace. Karaf keeps its latest log entries in memory, where the original
 * would pin the class of each frame, and so the class loader of a removed bundle.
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

    /** Records no stack: this may be a publisher's thread, whose frames would pin the application's classes. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
