package io.belfry.mdsal;

import io.belfry.api.JsonNotification;
import io.belfry.mdsal.ChangeEvents.Operation;
import io.belfry.mdsal.ChangeEvents.Sized;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.dom.api.DOMDataTreeChangeListener;
import org.opendaylight.yangtools.yang.data.tree.api.DataTreeCandidate;

/**
 * An unbroken run of one rule's events: a gap, the state that the datastore gives a new listener, and every change since.
 * The datastore's thread never waits here, since its own queue has no bound. One other thread takes the events.
 */
final class ChangeEpoch implements DOMDataTreeChangeListener {
    private final long number;
    private final Supplier<ChangeEvents> events;
    private final IntSupplier maxBacklogBytes;
    private final Queue<Sized> changes = new ArrayDeque<>();
    /** Null until the datastore has answered. Each node is encoded when its turn comes. */
    private volatile @Nullable Iterator<Supplier<Optional<JsonNotification>>> start;

    private long backlogBytes;
    private volatile boolean overflowed;

    ChangeEpoch(long number, Supplier<ChangeEvents> events, IntSupplier maxBacklogBytes) {
        this.number = number;
        this.events = events;
        this.maxBacklogBytes = maxBacklogBytes;
    }

    @Override
    public void onInitialData() {
        if (start == null) {
            begin(List.of());
        }
    }

    @Override
    public void onDataTreeChanged(List<DataTreeCandidate> candidates) {
        if (start == null) {
            begin(candidates);
            return;
        }
        for (DataTreeCandidate candidate : candidates) {
            if (!overflowed) {
                events.get().change(candidate, number).ifPresent(this::add);
            }
        }
    }

    /** Returns the next event, or nothing if none has come in that time. */
    Optional<JsonNotification> poll(long millis) throws InterruptedException {
        Iterator<Supplier<Optional<JsonNotification>>> first = start;
        if (first != null && first.hasNext()) {
            Optional<JsonNotification> event = first.next().get();
            if (!first.hasNext()) {
                start = Collections.emptyIterator();
            }
            return event;
        }
        return pollChange(first != null, millis);
    }

    boolean hasTold() {
        Iterator<?> first = start;
        return first != null && !first.hasNext();
    }

    /** Whether it has given all the changes before one that found no room. */
    synchronized boolean isOver() {
        return overflowed && changes.isEmpty() && hasTold();
    }

    synchronized int waiting() {
        return changes.size();
    }

    private synchronized Optional<JsonNotification> pollChange(boolean begun, long millis) throws InterruptedException {
        long deadline = System.nanoTime() + millis * 1_000_000;
        while ((begun ? changes.isEmpty() : start == null) && deadline - System.nanoTime() > 0) {
            wait(millis);
        }
        Sized next = begun ? changes.poll() : null;
        if (next == null) {
            return Optional.empty();
        }
        backlogBytes -= next.bytes();
        return Optional.of(next.event());
    }

    private synchronized void begin(List<DataTreeCandidate> state) {
        Stream<Supplier<Optional<JsonNotification>>> nodes = state.stream()
                .map(node -> () -> events.get().present(node, number).map(Sized::event));
        start = Stream.concat(Stream.concat(marker(Operation.GAP), nodes), marker(Operation.SYNCED))
                .toList()
                .iterator();
        notifyAll();
    }

    private Stream<Supplier<Optional<JsonNotification>>> marker(Operation operation) {
        return Stream.of(() -> Optional.of(events.get().marker(operation, number)));
    }

    private synchronized void add(Sized change) {
        if (backlogBytes >= maxBacklogBytes.getAsInt()) {
            overflowed = true;
        } else {
            backlogBytes += change.bytes();
            changes.add(change);
            notifyAll();
        }
    }
}
