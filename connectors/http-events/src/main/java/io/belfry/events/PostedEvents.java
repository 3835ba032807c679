package io.belfry.events;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.Receipt;
import io.belfry.model.internal.BatchReceipts;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.web.internal.HttpRefusal;
import io.belfry.web.internal.Query;
import io.belfry.web.internal.Upload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** The events of one request. One thread checks and publishes them, which keeps their order. */
final class PostedEvents {
    private final NotificationProviderService broker;
    private final EventLimits limits;
    private final Optional<String> type;
    private final Optional<Priority> priority;
    private final Guarantee guarantee;
    private final BatchReceipts receipts;
    private long heaviest;
    /** The indexes, from 0, of the events whose receipt has not succeeded. Guarded by its own monitor. */
    private final BitSet open = new BitSet();

    PostedEvents(NotificationProviderService broker, EventLimits limits, Query query) {
        this.broker = broker;
        this.limits = limits;
        type = query.text("type")
                .map(name -> JsonNotification.of(name, Map.of()).eventType());
        priority = query.word("priority", Priority.class);
        guarantee = query.word("guarantee", Guarantee.class).orElse(Guarantee.AT_MOST_ONCE);
        receipts = new BatchReceipts(guarantee);
    }

    /**
     * Returns what happened, which has an {@code error} unless every receipt succeeded. An interrupt cuts it short.
     *
     * @throws HttpRefusal if the body is wrong anywhere, or the memory budget has no room for its largest event
     */
    Map<String, Object> publish(Upload body, ParseSemaphore checking, ParseSemaphore sending, MemoryAccount memory) {
        long events;
        try (ParseSemaphore.Share turn = checking.take(EventFile.memoryAtMost(body.length()));
                MemoryReservation draw = new MemoryReservation(memory)) {
            events = check(body, draw);
        } catch (InterruptedException e) {
            throw HttpRefusal.stopping();
        }
        try {
            try (ParseSemaphore.Share turn = sending.take(heaviest);
                    MemoryReservation draw = new MemoryReservation(memory)) {
                // Capped, since the broker counts the event too: counted twice in full, a large one would never fit the
                // budget.
                draw.growTo(Math.min(heaviest, memory.budget() / 8));
                send(body);
            }
            receipts.awaitAll();
            return outcome(events, false);
        } catch (InterruptedException | IllegalStateException stopped) {
            return outcome(events, true);
        }
    }

    private long check(Upload body, MemoryReservation draw) {
        if (body.length() == 0) {
            throw new HttpRefusal(
                    400, "The body is empty. Send an event, such as {\"event_type\":\"link.down\",\"payload\":{}}.");
        }
        long count = 0;
        try (EventFile events = read(body)) {
            events.askForMemory(draw::growTo);
            while (events.next() != null) {
                count++;
                heaviest = Math.max(heaviest, events.memory());
            }
            return count;
        } catch (IOException e) {
            throw new HttpRefusal(400, e.getMessage() + " Nothing was published.");
        }
    }

    /** Parses the body a second time, since keeping the parsed events would take many times its size. */
    private void send(Upload body) throws InterruptedException {
        try (EventFile events = read(body)) {
            for (EventFile.Entry entry; (entry = events.next()) != null; ) {
                receipts.awaitRoom();
                if (receipts.isHopeless()) {
                    return;
                }
                int place = (int) receipts.published();
                CompletionStage<Receipt> receipt =
                        broker.publish(entry.notification(), entry.properties(priority, guarantee));
                mark(place, true);
                receipts.add(receipt.whenComplete(
                        (outcome, failure) -> mark(place, failure != null || receipts.isMissed(outcome))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private EventFile read(Upload body) throws IOException {
        return EventFile.read("Body", body.open(), limits, type);
    }

    private void mark(int place, boolean isOpen) {
        synchronized (open) {
            open.set(place, isOpen);
        }
    }

    private Map<String, Object> outcome(long events, boolean stopped) {
        List<Integer> failed;
        synchronized (open) {
            failed = open.stream().boxed().toList();
        }
        BatchReceipts.Totals totals = receipts.totals();
        Map<String, Object> outcome = new LinkedHashMap<>();
        if (!failed.isEmpty() || totals.published() < events) {
            outcome.put(
                    "error",
                    (stopped
                                    ? "This member stopped before every receipt had come."
                                    : failed.size() + " of " + totals.published()
                                            + " receipts failed. The first failure: " + totals.firstFailure())
                            + (totals.published() < events
                                    ? " Only the first " + totals.published() + " of " + events
                                            + " events were published."
                                    : ""));
        }
        outcome.put("events", events);
        outcome.put("published", totals.published());
        outcome.put("unheard", totals.unheard());
        outcome.put("dropped", totals.dropped());
        outcome.put("unreachable", totals.unreachable());

        outcome.put("failed", failed);
        outcome.put("unconfirmed", totals.unconfirmed());
        return outcome;
    }
}
