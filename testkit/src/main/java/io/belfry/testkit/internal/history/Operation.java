package io.belfry.testkit.internal.history;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call with its answer, if it got one.
 *
 * @param <C> the kind of call
 */
public record Operation<C extends Fact.Call>(
        HistoryLine<C> start, @Nullable HistoryLine<Fact.Answer> end) {
    public C call() {
        return start.fact();
    }

    public long id() {
        return call().id();
    }

    public long beganAt() {
        return start.at();
    }

    public long endedAt() {
        return end == null ? History.NEVER : end.at();
    }

    public CallOutcome outcome() {
        return end == null ? CallOutcome.UNKNOWN : end.fact().outcome();
    }

    public boolean succeeded() {
        return outcome() == CallOutcome.SUCCEEDED;
    }

    public boolean failed() {
        return outcome() == CallOutcome.FAILED;
    }

    /** Its answer, if that is of this kind. */
    public <A extends Fact.Answer> Optional<A> answer(Class<A> kind) {
        return Optional.ofNullable(end)
                .map(HistoryLine::fact)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    @Override
    public String toString() {
        return call().getClass().getSimpleName() + " " + id() + " on " + start.host();
    }
}
