package io.belfry.topic.reading;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.TopicConsumer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code list} on this member. One that waits holds no thread and writes nothing to the log: it is tried
 * again when this replica shows an entry for it, the longest waiting first. Safe for any thread.
 */
public final class LongPolls {
    private static final int MAX_WAITING = 10_000;

    /** How long past its wait a call goes on looking behind the entries of keys that are held. */
    private static final long SEARCH_NANOS = TimeUnit.SECONDS.toNanos(2);

    private record Poll(Receive receive, long deadline, CompletableFuture<List<Entry>> result) {
        boolean isOver(long now) {
            return result.isDone() || now - deadline >= 0;
        }
    }

    /** The polls of one consumer. */
    private static final class Line {
        final Deque<Poll> waiting = new ArrayDeque<>();

        /** How many entries those that have been woken are asking for. */
        long asking;
    }

    private final TopicProposer proposer;
    private final EntryReader reader;
    private final Executor callbacks;
    private final Runnable wake;

    /** Changed under this object's lock, which is taken before the machine's. */
    private final Map<String, Line> lines = new ConcurrentHashMap<>();

    private int count;
    private boolean closed;

    /** Makes one that calls {@code wake} to have {@link #step} run soon. */
    public LongPolls(TopicProposer proposer, EntryReader reader, Executor callbacks, Runnable wake) {
        this.proposer = proposer;
        this.reader = reader;
        this.callbacks = callbacks;
        this.wake = wake;
    }

    /** Takes no lock. */
    public boolean isAwaited(String consumer) {
        return lines.containsKey(consumer);
    }

    /** Tries those that may now succeed, and ends those whose time is up. Returns whether any is left. For one thread. */
    public boolean step() {
        List<Poll> woken = new ArrayList<>();
        synchronized (this) {
            lines.forEach((consumer, line) ->
                    proposer.machine().look(state -> choose(state.findConsumer(consumer), line, woken)));
            lines.values().removeIf(line -> line.waiting.isEmpty() && line.asking == 0);
        }
        woken.forEach(poll -> ask(poll, true));
        return !lines.isEmpty();
    }

    public synchronized void close() {
        closed = true;
        lines.values()
                .forEach(line ->
                        line.waiting.forEach(poll -> refuse(poll, Reason.UNAVAILABLE, "The topics have stopped.")));
        lines.clear();
    }

    public void start(Receive receive, long waitMillis, CompletableFuture<List<Entry>> result) {
        Poll poll =
                new Poll(receive, proposer.platform().nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis), result);
        if (waitMillis > 0
                && proposer.log().isReady()
                && !proposer.machine().look(state -> mayEnd(state.findConsumer(receive.consumer()), poll))) {
            park(poll, false);
        } else {
            ask(poll, false);
        }
    }

    private Line choose(@Nullable TopicConsumer consumer, Line line, List<Poll> woken) {
        long visible = consumer == null || consumer.settings().isPushed()
                ? Long.MAX_VALUE
                : consumer.backlog().visible();
        for (Iterator<Poll> each = line.waiting.iterator(); each.hasNext(); ) {
            Poll poll = each.next();
            if (poll.isOver(proposer.platform().nanoTime())) {
                callbacks.execute(() -> poll.result().complete(List.of()));
            } else if (line.asking < visible && mayEnd(consumer, poll)) {
                line.asking += poll.receive().max();
                woken.add(poll);
            } else {
                continue;
            }
            each.remove();
            count--;
        }
        return line;
    }

    /** Whether asking would give it an entry or an error. */
    private static boolean mayEnd(@Nullable TopicConsumer consumer, Poll poll) {
        return consumer == null
                || consumer.settings().isPushed()
                || consumer.backlog().canLease(poll.receive().start().positionIn(consumer.incarnation()));
    }

    private void ask(Poll poll, boolean woken) {
        String consumer = poll.receive().consumer();
        var unused = proposer.submitAndApply(poll.receive())
                .thenApply(Receive::leasedIn)
                .whenComplete((leased, failure) -> {
                    if (woken) {
                        answered(poll);
                    }
                })
                .thenAcceptAsync(
                        leased -> {
                            long now = proposer.platform().nanoTime();
                            if (leased.isEmpty() && !poll.isOver(now)) {
                                park(poll, woken);
                            } else if (leased.isEmpty() && !poll.isOver(now - SEARCH_NANOS) && isSearching(consumer)) {
                                ask(poll, false);
                            } else if (!poll.result().complete(reader.leased(consumer, leased))) {
                                giveBack(consumer, leased);
                            }
                        },
                        reader.thread())
                .exceptionally(failure -> {
                    poll.result().completeExceptionally(TopicProposer.causeOf(failure));
                    return null;
                });
    }

    /** Whether a receive has run out of steps, and the next would get further. */
    private boolean isSearching(String name) {
        return proposer.machine().look(state -> {
            TopicConsumer consumer = state.findConsumer(name);
            return consumer != null
                    && consumer.topic().log().isKeyed()
                    && consumer.backlog().canLease(0);
        });
    }

    /** The caller has cancelled meanwhile, so another can have the entries before their leases end. */
    private void giveBack(String consumer, List<Receive.Leased> leased) {
        for (Receive.Leased each : leased) {
            var unused = proposer.giveBack(consumer, each.mark());
        }
    }

    private synchronized void answered(Poll poll) {
        Line line = lines.get(poll.receive().consumer());
        if (line != null) {
            line.asking -= poll.receive().max();
            wake.run();
        }
    }

    private synchronized void park(Poll poll, boolean first) {
        if (closed) {
            refuse(poll, Reason.UNAVAILABLE, "The topics have stopped.");
        } else if (count >= MAX_WAITING && !first) {
            refuse(poll, Reason.LIMIT, MAX_WAITING + " calls are already waiting on this member.");
        } else {
            Deque<Poll> waiting = lines.computeIfAbsent(poll.receive().consumer(), unused -> new Line()).waiting;
            if (first) {
                waiting.addFirst(poll);
            } else {
                waiting.addLast(poll);
            }
            count++;
            wake.run();
        }
    }

    private void refuse(Poll poll, Reason reason, String why) {
        callbacks.execute(() -> poll.result().completeExceptionally(new QueueException(reason, why)));
    }
}
