package io.belfry.testkit.internal.history;

import java.util.function.LongFunction;

/** Where one client writes its part of a history. */
public interface Journal {
    /** An id for a {@link Fact.Call}. */
    long nextId();

    /** Returns once the fact would outlive this process. */
    void note(Fact fact);

    /** Notes a call under a new id, and returns that id. */
    default long begin(LongFunction<Fact.Call> call) {
        long id = nextId();
        note(call.apply(id));
        return id;
    }
}
