package io.belfry.impl.subscribing;

import io.belfry.api.Registration;
import io.belfry.dispatcher.internal.flow.WaitBudget;
import io.belfry.runtime.internal.Platform;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A registration whose closing comes in two steps, so that many can end together and then share one wait. */
abstract class TwoStepRegistration implements Registration {
    private static final long CLOSE_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Platform platform;
    private final Consumer<TwoStepRegistration> onEnd;

    TwoStepRegistration(Platform platform, Consumer<TwoStepRegistration> onEnd) {
        this.platform = platform;
        this.onEnd = onEnd;
    }

    /** Makes sure that no call starts. May be repeated. */
    abstract void end();

    /** Whether a call is under way on another thread. */
    abstract boolean isCalledElsewhere();

    /** The wait for its calls is over. */
    void afterEnd() {}

    @Override
    public final void close() {
        closeAll(List.of(this));
    }

    /**
     * A call that began just before the end may not have reached the listener's first line yet. Only its return
     * proves that it has, so this waits for that; but not for ever, since a listener may be blocked for good.
     */
    static void closeAll(List<TwoStepRegistration> enrolments) {
        enrolments.forEach(TwoStepRegistration::end);
        WaitBudget patience = null;
        boolean interrupted = false;
        for (TwoStepRegistration enrolment : enrolments) {
            enrolment.onEnd.accept(enrolment);
            patience = patience == null ? new WaitBudget(enrolment.platform, CLOSE_WAIT_NANOS) : patience;
            while (enrolment.isCalledElsewhere() && patience.pause(TimeUnit.MILLISECONDS.toNanos(1))) {
                interrupted |= Thread.interrupted();
            }
            enrolment.afterEnd();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
