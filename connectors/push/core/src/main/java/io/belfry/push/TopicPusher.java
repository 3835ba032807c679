package io.belfry.push;

import io.belfry.api.queue.QueueException;
import io.belfry.push.endpoint.PushDestination;
import io.belfry.spi.push.EndpointBusyException;
import io.belfry.topic.internal.PushedTopics.Pending;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Surrender;
import io.belfry.topic.internal.PushedTopics.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pushes one topic under one set of attributes, in turns of at most one batch. It holds no thread, link or entry between turns. Its
 * non-volatile fields belong to the turn while it is busy, and otherwise to the drain's thread.
 */
final class TopicPusher {
    static final int MAX_RECORDS = 256;
    static final int BATCH_BYTES = 64 * 1024;

    private static final Duration LONGEST_TURN = Duration.ofMillis(250);
    private static final Duration WHILE_BLOCKED = Duration.ofSeconds(2);
    private static final Duration SHORT_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_ASKED_PAUSE = Duration.ofHours(1);

    private final PushDrain drain;
    private final PushProgress pushProgress;
    private final PushDestination destination;
    private final Retries retries;

    private volatile boolean busy;
    private boolean stopped;
    private @Nullable TimedLink line;

    private long emptyUpTo;
    private long lastTurn = System.nanoTime();
    private long sendAt = lastTurn;
    private long expiryAt = lastTurn;
    private boolean large;
    private boolean retrying;
    private long failedPosition;
    private long failures;
    private long busyReplies;

    /** How many records to send at once. It is 1 after a failure, so that the next failure is known to be that record's. */
    private int window = 1;

    TopicPusher(PushDrain drain, PushProgress pushProgress, PushDestination destination, Retries retries) {
        this.drain = drain;
        this.pushProgress = pushProgress;
        this.destination = destination;
        this.retries = retries;
    }

    PushDestination destination() {
        return destination;
    }

    boolean isDue(Topic topic, long now) {
        return !busy
                && topic.newest() > Math.max(pushProgress.done(), emptyUpTo)
                && (now - sendAt >= 0 || (retries.expires() && now - expiryAt >= 0));
    }

    long waited(long now) {
        return now - lastTurn;
    }

    List<PushQuotas.Claim> claims() {
        return PushQuotas.claims(destination, retrying, large);
    }

    /** Returns the next turn, for a thread that may block. */
    Runnable begin(Topic topic, long now) {
        busy = true;
        lastTurn = now;
        return () -> {
            boolean ended = true;
            try {
                ended = turn(topic);
            } catch (QueueException e) {
                pause(State.BLOCKED, destination.secrets().describe(e), WHILE_BLOCKED);
                expiryAt = sendAt;
            } catch (RuntimeException | Error e) {
                pause(State.RETRYING, destination.secrets().describe(e), WHILE_BLOCKED);
                expiryAt = sendAt;
            } finally {
                if (ended) {
                    busy = false;
                }
            }
        };
    }

    /** Nothing more is sent once this returns. */
    synchronized void stop() {
        stopped = true;
        if (line != null) {
            line.cut();
        }
    }

    /** Runs one turn, and returns whether it is over. One that gives up on entries lasts until the log has recorded that. */
    private boolean turn(Topic topic) {
        List<OutgoingRecord> batch = drain.read(topic, pushProgress.done()).stream()
                .map(entry -> new OutgoingRecord(topic.name(), entry))
                .toList();
        if (batch.isEmpty()) {
            emptyUpTo = topic.newest();
            report(State.PUSHING, "");
            return true;
        }
        Pending first = batch.get(0).entry();
        if (retries.outlived(first.age())) {
            return giveUp(topic, lastOutlived(batch), Surrender.TIME_TO_LIVE);
        }
        if (first.position() == failedPosition && retries.exhausted(failures)) {
            return giveUp(topic, first.position(), Surrender.MAX_RETRIES);
        }
        long now = System.nanoTime();
        expiryAt = now + Math.max(retries.timeToLive().minus(first.age()).toNanos(), SHORT_PAUSE.toNanos());
        boolean hadRoom = large;
        large = batch.stream().mapToLong(OutgoingRecord::size).sum() > 2 * BATCH_BYTES;
        if (now - sendAt >= 0 && (hadRoom || !large)) {
            send(batch);
        }
        return true;
    }

    private long lastOutlived(List<OutgoingRecord> batch) {
        return batch.stream()
                .map(OutgoingRecord::entry)
                .takeWhile(entry -> retries.outlived(entry.age()))
                .mapToLong(Pending::position)
                .max()
                .orElseThrow();
    }

    private void send(List<OutgoingRecord> batch) {
        TimedLink taken = drain.lines().take(destination);
        int sent = 0;
        try {
            long end = System.nanoTime() + LONGEST_TURN.toNanos();
            while (hold(taken)
                    && sent < batch.size()
                    && (sent == 0 || (!taken.isCut() && System.nanoTime() - end < 0))) {
                sent += taken.send(batch.subList(sent, Math.min(sent + window, batch.size())), drain.timeout());
                pushProgress.delivered(batch.get(sent - 1).entry().position());
                window = Math.min(4 * window, MAX_RECORDS);
                retrying = false;
                busyReplies = 0;
                report(State.PUSHING, "");
            }
        } catch (IOException e) {
            taken.cut();
            failed(batch.get(sent).entry(), e, taken.refused());
        } catch (RuntimeException | Error e) {
            taken.cut();
            throw e;
        } finally {
            hold(null);
            drain.lines().giveBack(taken);
        }
    }

    private void failed(Pending entry, IOException cause, boolean refused) {
        String error = String.valueOf(cause.getMessage());
        window = 1;
        retrying = true;
        if (refused) {
            pause(State.BLOCKED, error, WHILE_BLOCKED);
            return;
        }
        if (cause instanceof EndpointBusyException busy) {
            Duration asked = Collections.min(List.of(busy.retryAfter(), LONGEST_ASKED_PAUSE));
            pause(State.RETRYING, error, Collections.max(List.of(asked, retries.pauseAfter(++busyReplies))));
            return;
        }
        failures = entry.position() == failedPosition ? failures + 1 : 1;
        failedPosition = entry.position();
        pause(State.RETRYING, error, retries.exhausted(failures) ? Duration.ZERO : retries.pauseAfter(failures));
    }

    private boolean giveUp(Topic topic, long position, Surrender why) {
        if (!hold(null)) {
            return true;
        }
        pushProgress.giveUp(position, why).whenComplete((nothing, failure) -> {
            if (failure != null
                    && failure.getCause() instanceof QueueException kept
                    && kept.reason() == QueueException.Reason.FULL) {
                pause(State.BLOCKED, String.valueOf(kept.getMessage()), WHILE_BLOCKED);
                expiryAt = sendAt;
                // The endpoint gets another try meanwhile.
                failures = Math.min(failures, retries.maxRetries());
            } else if (failure != null) {
                expiryAt = System.nanoTime() + SHORT_PAUSE.toNanos();
                sendAt = sendAt - expiryAt > 0 ? sendAt : expiryAt;
            } else if (position >= topic.newest()) {
                report(State.PUSHING, "");
            }
            busy = false;
            drain.wake();
        });
        return false;
    }

    private void pause(State state, String error, Duration pause) {
        sendAt = System.nanoTime() + pause.toNanos();
        report(state, error);
    }

    /** Notes the link that a stop must cut, and returns false if this pusher has been stopped. */
    private synchronized boolean hold(@Nullable TimedLink held) {
        line = held;
        return !stopped;
    }

    private synchronized void report(State state, String error) {
        if (!stopped) {
            pushProgress.report(state, error);
        }
    }
}
