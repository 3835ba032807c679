package io.belfry.topic.managed;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The consumers and waiting declarations of one bundle, which end when it releases its service. Safe for any thread. */
public final class BundleScope implements AutoCloseable {
    /** Something that can end together with others, and then share one wait with them. */
    interface Member {
        void end();

        /** Waits for work that is under way, for a short time from its {@link #end}. */
        default void awaitEnd() {}
    }

    private final String bundle;
    private final Set<Member> members = new LinkedHashSet<>();

    private boolean closed;

    public BundleScope(String bundle) {
        this.bundle = bundle;
    }

    String bundle() {
        return bundle;
    }

    synchronized void add(Member member) {
        if (closed) {
            throw new IllegalStateException(
                    "The topics have stopped, or " + bundle + " has released them, so nothing was started.");
        }
        members.add(member);
    }

    synchronized void remove(Member member) {
        members.remove(member);
    }

    @Override
    public void close() {
        end().forEach(Member::awaitEnd);
    }

    /** Like {@link #close}, without waiting. */
    public void endAll() {
        end();
    }

    private List<Member> end() {
        List<Member> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(members);
        }
        open.forEach(Member::end);
        return open;
    }
}
