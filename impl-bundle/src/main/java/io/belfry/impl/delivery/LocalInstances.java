package io.belfry.impl.delivery;

import io.belfry.dispatcher.internal.link.MemberLink;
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
public final class LocalInstances {
    private final Map<Long, LocalInstance> open = new ConcurrentHashMap<>();

    /** The instances whose backlog is reported to other members' selectors, each with whether its last report was above zero. */
    private final Map<Long, Boolean> watched = new ConcurrentHashMap<>();

    /** Closed ones whose last copy may still be in a listener, and so still counts as queued. */
    private final Queue<LocalInstance> leaving = new ConcurrentLinkedQueue<>();

    private final EventBatcher batcher;

    public LocalInstances(EventBatcher batcher) {
        this.batcher = batcher;
    }

    public void add(long number, LocalInstance localInstance) {
        open.put(number, localInstance);
        if (localInstance.subscription().isLoadWatched()) {
            watched.put(number, false);
        }
    }

    public void close(long number) {
        watched.remove(number);
        LocalInstance localInstance = open.remove(number);
        if (localInstance != null) {
            leaving.add(localInstance);
            localInstance.close();
        }
    }

    public @Nullable LocalInstance get(long number) {
        return open.get(number);
    }

    /** The inverse of {@link LocalInstance#channel}. */
    public @Nullable Sink sinkOf(long channel) {
        LocalInstance localInstance = open.get(channel >> 1);
        if (localInstance == null) {
            return null;
        }
        return (channel & 1) == 0 ? localInstance.subscription() : localInstance.relay();
    }

    public Map<Long, SubscriptionFigures> figures() {
        batcher.seal();
        Map<Long, SubscriptionFigures> figures = new HashMap<>();
        open.forEach((number, localInstance) -> figures.put(number, localInstance.figures()));
        return figures;
    }

    /** The figures of those whose listener has something to do, without their relays'. */
    public Map<Long, SubscriptionFigures> busy() {
        Map<Long, SubscriptionFigures> figures = new HashMap<>();
        open.forEach((number, localInstance) -> {
            if (localInstance.subscription().backlog() > 0) {
                figures.put(number, localInstance.subscription().figures());
            }
        });
        return figures;
    }

    /** What each subscription that holds anything takes of the heap, with its relay, by its number. */
    public Map<Long, Long> heldBytes() {
        batcher.seal();
        Map<Long, Long> bytes = new HashMap<>();
        open.forEach((number, localInstance) -> bytes.put(
                number,
                localInstance.subscriptions().mapToLong(Subscription::heldBytes).sum()));
        bytes.values().removeIf(held -> held == 0);
        return bytes;
    }

    Stream<Subscription> subscriptions() {
        return open.values().stream().flatMap(LocalInstance::subscriptions);
    }

    public long queued() {
        return Stream.concat(open.values().stream(), leaving.stream())
                .mapToLong(LocalInstance::backlog)
                .sum();
    }

    /** Reports each watched backlog while there is any, and once more when it has gone. */
    public void tick(Collection<MemberLink> links) {
        batcher.seal();
        leaving.removeIf(localInstance -> localInstance.backlog() == 0);
        watched.forEach((number, hadAny) -> {
            LocalInstance localInstance = open.get(number);
            long backlog =
                    localInstance == null ? 0 : localInstance.subscription().backlog();
            if (backlog > 0 || hadAny) {
                watched.replace(number, backlog > 0);
                links.forEach(link -> link.reportLoad(LocalInstance.channel(number, false), backlog));
            }
        });
    }
}
