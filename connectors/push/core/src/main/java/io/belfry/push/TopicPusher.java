package io.belfry.push;

import io.belfry.api.queue.QueueException;
import io.belfry.push.endpoint.PushDestination;
import io.belfry.spi.push.EndpointBusyException;
import io.belfry.topic.internal.PushedTopics;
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
 * Pushes one lane of a consumer under one set of attributes, in turns of at most one batch. It holds no thread, link or entry between turns. Its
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
    private final int lane;
    private final PushProgress pushProgress;
    private final PushReport report;
    private final LaneCursor cursor = new LaneCursor();
    private final PushDestination destination;
    private final Retries retries;

    private volatile boolean busy;
    private boolean stopped;
    private @Nullable TimedLink line;

    private boolean begun;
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

    TopicPusher(
            PushDrain drain,
            int lane,
            PushProgress pushProgress,
            PushReport report,
            PushDestination destination,
            Retries retries) {
        this.lane = lane;
        this.report = report;
        this.drain = drain;
        this.pushProgress = pushProgress;
        this.destination = destination;
        this.retries = retries;
    }

    PushDestination destination() {
        return destination;
    }

    /** A read from an earlier position, as the first is, waits until the log has deleted what was delivered. */
    boolean isDue(Topic topic, long now) {
        if (busy || (now - sendAt < 0 && (!retries.expires() || now - expiryAt < 0))) {
            return false;
        }
        if (cursor.due(now).isPresent()) {
            return pushProgress.isConfirmed();
        }
        return topic.newest().get(lane) > cursor.done()
                && cursor.mayGoOn()
                && (begun ? pushProgress.hasRoom() : pushProgress.isConfirmed());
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
        begun = true;
        lastTurn = now;
        cursor.due(now).ifPresent(rest -> {
            cursor.wake(rest);
            failedPosition = rest.position();
            failures = rest.failures();
            window = 1;
        });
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
        PushedTopics.Batch found = drain.read(
                topic, new PushedTopics.Query(lane, cursor.done(), cursor.restingKeys(), MAX_RECORDS, BATCH_BYTES));
        cursor.skipTo(found.emptyUpTo());
        List<OutgoingRecord> batch = found.entries().stream()
                .map(entry -> new OutgoingRecord(topic.topic(), entry))
                .toList();
        if (batch.isEmpty()) {
            reportWell();
            return true;
        }
        Pending first = batch.get(0).entry();
        if (retries.outlived(first.age())) {
            return giveUp(
                    positionsOf(batch.stream()
                            .takeWhile(record -> retries.outlived(record.entry().age()))
                            .toList()),
                    Surrender.TIME_TO_LIVE);
        }
        if (first.position() == failedPosition && retries.exhausted(failures)) {
            return giveUp(List.of(first.position()), Surrender.MAX_RETRIES);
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

    private static List<Long> positionsOf(List<OutgoingRecord> records) {
        return records.stream().map(record -> record.entry().position()).toList();
    }

    private void send(List<OutgoingRecord> batch) {
        TimedLink taken = drain.lines().take(destination);
        int sent = 0;
        try {
            long end = System.nanoTime() + LONGEST_TURN.toNanos();
            while (hold(taken)
                    && sent < batch.size()
                    && (sent == 0 || (!taken.isCut() && System.nanoTime() - end < 0))) {
                int confirmed = taken.send(batch.subList(sent, Math.min(sent + window, batch.size())), drain.timeout());
                pushProgress.delivered(positionsOf(batch.subList(sent, sent + confirmed)));
                sent += confirmed;
                cursor.skipTo(batch.get(sent - 1).entry().position());
                window = Math.min(4 * window, MAX_RECORDS);
                retrying = false;
                busyReplies = 0;
                reportWell();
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
        Duration pause = retries.exhausted(failures) ? Duration.ZERO : retries.pauseAfter(failures);
        if (entry.key() == 0 || pause.isZero()) {
            pause(State.RETRYING, error, pause);
            return;
        }
        Duration rest = retries.expires()
                ? Collections.min(List.of(pause, retries.timeToLive().minus(entry.age())))
                : pause;
        cursor.rest(new LaneCursor.Rest(entry.key(), entry.position(), failures, System.nanoTime() + rest.toNanos()));
        report(State.RETRYING, error);
    }

    private boolean giveUp(List<Long> positions, Surrender why) {
        if (!hold(null)) {
            return true;
        }
        pushProgress.giveUp(positions, why).whenComplete((nothing, failure) -> {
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
            }
            busy = false;
            drain.wake();
        });
        return false;
    }

    private void reportWell() {
        report(cursor.hasResting() ? State.RETRYING : State.PUSHING, "");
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
            report.report(lane, state, error);
        }
    }
}
