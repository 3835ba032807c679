package io.belfry.examples.sdn;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** What this node's listeners did last, in order. It stands in for a network. Safe for any thread. */
@Component(service = Journal.class, immediate = true)
public final class Journal {
    private static final int ENTRIES = 10_000;

    /** The listeners. */
    public enum Role {
        REPAIR,
        AUDIT,
        PAGER
    }

    private record Entry(Role role, LinkDown link) {}

    private final Deque<Entry> entries = new ArrayDeque<>();

    synchronized void add(Role role, LinkDown link) {
        if (entries.size() == ENTRIES) {
            entries.removeFirst();
        }
        entries.addLast(new Entry(role, link));
    }

    /** The links that one listener handled, oldest first. */
    public synchronized List<LinkDown> of(Role role) {
        return entries.stream()
                .filter(entry -> entry.role() == role)
                .map(Entry::link)
                .toList();
    }
}
