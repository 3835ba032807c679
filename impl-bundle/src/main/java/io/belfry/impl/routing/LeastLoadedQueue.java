package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.SheddingQueue;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.runtime.internal.SerialTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a group's events until an instance has room in its {@link LoadWindow}, so that a burst is not dealt out before
 * anyone has answered. Safe for any thread.
 */
final class LeastLoadedQueue implements GroupQueue {
    private static final int MIN_PURGED = 1024;

    private final GroupQueues queues;
    private final SerialTask sending;
    private final Runnable wake = this::wake;
    private volatile @Nullable Group group;
    private final AtomicLong ticks = new AtomicLong();

    /** Falls only after a copy has been sent, so that a publisher that reads zero cannot overtake that copy. */
    private volatile int waiting;

    // Guarded by this.
    private final SheddingQueue<HeldCopy> held = new SheddingQueue<>(copy -> 1);
    private int purgeAt = MIN_PURGED;
    private int turn;

    LeastLoadedQueue(GroupQueues queues) {
        this.queues = queues;
        this.sending = new SerialTask(queues.facilities().platform().dispatchers(), () -> send(false));
    }

    /** Picks the instance with the smallest backlog. The caller rotates {@code start}, so that ties are spread evenly. */
    static GroupInstance leastLoaded(GroupInstance[] among, int start) {
        GroupInstance best = among[start];
        long least = best.backlog();
        for (int i = 1; i < among.length && least > 0; i++) {
            GroupInstance instance = among[(start + i) % among.length];
            long backlog = instance.backlog();
            if (backlog < least) {
                least = backlog;
                best = instance;
            }
        }
        return best;
    }

    /** Whether an event that passed it by could overtake others. */
    boolean isHolding() {
        return waiting > 0;
    }

    void route(Group from, GroupInstance[] among, int start, Choice choice) {
        GroupInstance best = null;
        if (waiting == 0) {
            best = among.length == 1 ? among[0] : withRoom(among, start);
        }
        if (best == null) {
            choice.hold(from, among[start], this);
        } else {
            choice.take(from, best, false);
        }
    }

    @Override
    public void offer(HeldCopy copy) {
        BrokerEvent event = copy.event();
        if (event == null) {
            return;
        }
        synchronized (this) {
            held.add(event.priority(), copy);
            if (held.size() >= purgeAt) {
                purge();
            }
            waiting = held.size();
        }
        sending.signal();
    }

    @Override
    public Outlet outletFor(GroupInstance instance) {
        return instance.holding(this, queues);
    }

    /** Takes the group's instances, or null if it has none. */
    void follow(@Nullable Group next) {
        group = next;
        wake();
    }

    synchronized void tick() {
        ticks.incrementAndGet();
        if (waiting > 0) {
            purge();
            sending.signal();
        }
    }

    /** Sends what it holds. With {@code all}, it does not wait for room. */
    synchronized void send(boolean all) {
        Group now = group;
        GroupInstance[] reachable = Stream.ofNullable(now)
                .flatMap(each -> each.instances().stream())
                .filter(GroupInstance::isReachable)
                .toArray(GroupInstance[]::new);
        Stream.of(reachable).forEach(instance -> instance.outlet(false).onRelease(wake));
        while (held.size() > 0) {
            turn = reachable.length == 0 ? 0 : (turn + 1) % reachable.length;
            GroupInstance best = null;
            if (reachable.length > 0) {
                best = all ? leastLoaded(reachable, turn) : withRoom(reachable, turn);
                if (best == null) {
                    break;
                }
            }
            sendNext(best, reachable);
        }
        waiting = held.size();
    }

    /** An instance with another filter may have come since the event was held. */
    private void sendNext(@Nullable GroupInstance best, GroupInstance[] reachable) {
        HeldCopy copy = requireNonNull(held.poll());
        BrokerEvent event = copy.event();
        if (event != null) {
            Stream.concat(Stream.ofNullable(best), Stream.of(reachable))
                    .filter(instance -> instance.wants(event))
                    .findFirst()
                    .ifPresentOrElse(copy::sendTo, copy::abandon);
        }
    }

    /** The least loaded of those with room, unless another publisher has given it much more than some other has. */
    private @Nullable GroupInstance withRoom(GroupInstance[] among, int start) {
        GroupInstance best = null;
        long bestBacklog = Long.MAX_VALUE;
        long bestWindow = 0;
        long least = Long.MAX_VALUE;
        for (int i = 0; i < among.length && bestBacklog > 0; i++) {
            GroupInstance instance = among[(start + i) % among.length];
            Outlet outlet = instance.outlet(false);
            long backlog = outlet.backlog();
            long window = instance.window().size(outlet, ticks.get());
            least = Math.min(least, backlog);
            if (backlog < bestBacklog && outlet.outstanding() < window) {
                best = instance;
                bestBacklog = backlog;
                bestWindow = window;
            }
        }
        return bestBacklog - least <= bestWindow ? best : null;
    }

    private void purge() {
        held.removeIf(copy -> copy.event() == null);
        purgeAt = Math.max(MIN_PURGED, 2 * held.size());
    }

    private void wake() {
        if (waiting > 0) {
            sending.signal();
        }
    }
}
