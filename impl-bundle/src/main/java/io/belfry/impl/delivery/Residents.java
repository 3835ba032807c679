package io.belfry.impl.delivery;

import io.belfry.dispatcher.internal.link.Link;
import io.belfry.dispatcher.internal.link.Sink;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instances on this member, by their subscriptions' numbers. Safe for any thread. */
public final class Residents {
    private final Map<Long, Resident> open = new ConcurrentHashMap<>();

    /** Those whose backlog selectors look at, with whether the last report was of any. */
    private final Map<Long, Boolean> watched = new ConcurrentHashMap<>();

    /** Closed ones whose last copy may still be in a listener, and so still counts as queued. */
    private final Queue<Resident> leaving = new ConcurrentLinkedQueue<>();

    public void add(long number, Resident resident) {
        open.put(number, resident);
        if (resident.subscription().isLoadWatched()) {
            watched.put(number, false);
        }
    }

    public void close(long number) {
        watched.remove(number);
        Resident resident = open.remove(number);
        if (resident != null) {
            leaving.add(resident);
            resident.close();
        }
    }

    public @Nullable Resident get(long number) {
        return open.get(number);
    }

    /** The inverse of {@link Resident#channel}. */
    public @Nullable Sink sinkOf(long channel) {
        Resident resident = open.get(channel >> 1);
        if (resident == null) {
            return null;
        }
        return (channel & 1) == 0 ? resident.subscription() : resident.relay();
    }

    public Map<Long, Figures> figures() {
        Map<Long, Figures> figures = new HashMap<>();
        open.forEach((number, resident) -> figures.put(number, resident.figures()));
        return figures;
    }

    /** The figures of those whose listener has something to do, without their relays'. */
    public Map<Long, Figures> busy() {
        Map<Long, Figures> figures = new HashMap<>();
        open.forEach((number, resident) -> {
            if (resident.subscription().backlog() > 0) {
                figures.put(number, resident.subscription().figures());
            }
        });
        return figures;
    }

    /** What each subscription that holds anything takes of the heap, with its relay, by its number. */
    public Map<Long, Long> heldBytes() {
        Map<Long, Long> bytes = new HashMap<>();
        open.forEach((number, resident) -> bytes.put(
                number,
                resident.subscriptions().mapToLong(Subscription::heldBytes).sum()));
        bytes.values().removeIf(held -> held == 0);
        return bytes;
    }

    Stream<Subscription> subscriptions() {
        return open.values().stream().flatMap(Resident::subscriptions);
    }

    public long queued() {
        return Stream.concat(open.values().stream(), leaving.stream())
                .mapToLong(Resident::backlog)
                .sum();
    }

    /** Reports each watched backlog while there is any, and once more when it has gone. */
    public void tick(Collection<Link> links) {
        leaving.removeIf(resident -> resident.backlog() == 0);
        watched.forEach((number, hadAny) -> {
            Resident resident = open.get(number);
            long backlog = resident == null ? 0 : resident.subscription().backlog();
            if (backlog > 0 || hadAny) {
                watched.replace(number, backlog > 0);
                links.forEach(link -> link.reportLoad(Resident.channel(number, false), backlog));
            }
        });
    }
}
