package io.belfry.testkit.internal.history;

/** Where one client writes its part of a history. */
public interface Journal {
    /** An id for a {@link Fact.Call}. */
    long nextId();

    /** Returns once the fact would outlive this process. */
    void note(Fact fact);
}
