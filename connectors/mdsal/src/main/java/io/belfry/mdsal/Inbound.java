package io.belfry.mdsal;

import io.belfry.api.Event;
import io.belfry.api.EventListener;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.model.internal.EventFormatException;
import io.belfry.model.internal.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * One subscription in Belfry, whose events go to MD-SAL. It waits there on its own listener thread, so that a slow
 * application fills the subscription's queue, which holds up the publishers.
 */
final class Inbound implements EventListener<JsonNotification> {
    private static final String GROUP = "mdsal";
    /** The estimated memory that MD-SAL's bookkeeping takes for one notification. */
    private static final int OVERHEAD_BYTES = 256;
    /** After this long MD-SAL gives up on a full queue, and then never completes the notification's future. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final BridgeSides sides;
    private final TypeAccount typeAccount;
    private final TypeSender sender;

    private final Predicate<YangCodec> isHeard;
    private final ListenerRegistration registration;
    private volatile BridgeRule rule;
    private volatile CompletableFuture<Void> spread;
    private volatile List<YangCodec> revisions;
    private volatile int maxBacklogBytes;
    private volatile boolean closed;
    private long backlogBytes;
    private String lastFailed = "";

    Inbound(
            TypeName type,
            BridgeSides sides,
            TypeAccount typeAccount,
            TypeSender sender,
            BridgeRule rule,
            Predicate<YangCodec> isHeard,
            List<YangCodec> revisions,
            int maxBacklogBytes) {
        this.sides = sides;
        this.typeAccount = typeAccount;
        this.sender = sender;
        this.rule = rule;
        this.isHeard = isHeard;
        this.revisions = revisions;
        this.maxBacklogBytes = maxBacklogBytes;
        registration = sides.broker()
                .subscribe(type.toString())
                .group(GROUP)
                .selector(rule.policy())
                .filter(rule.filter())
                .toEvents(this);
        spread = registration.spread().toCompletableFuture();
    }

    /** A new policy or filter changes the subscription, and does not replace it, so that no event falls in between. */
    void follow(BridgeRule next, List<YangCodec> revisions, int maxBacklogBytes) {
        this.revisions = revisions;
        this.maxBacklogBytes = maxBacklogBytes;
        if (!rule.policy().equals(next.policy()) || !rule.filter().equals(next.filter())) {
            spread = registration.change(next.policy(), next.filter()).toCompletableFuture();
        }
        rule = next;
    }

    boolean hasSpread() {
        return spread.isDone();
    }

    /** Closes the registration first, so that Belfry picks another instance for an event that is abandoned here. */
    void close() {
        registration.close();
        closed = true;
    }

    @Override
    public void onEvent(Event<JsonNotification> event) {
        Optional<MdsalOrigin> origin = MdsalOrigin.of(event);
        if (origin.filter(this::hasDelivered).isPresent()) {
            typeAccount.count(BridgeCounter.ALREADY_HEARD, 1);
            return;
        }
        try {
            republish(
                    event,
                    revisionFor(event, origin),
                    origin.filter(from -> from.heard() && from.member().equals(sides.member()))
                            .isPresent());
        } catch (BridgeFailure e) {
            // Counts each event once, although Belfry retries an at-least-once event.
            if (!event.id().equals(lastFailed)) {
                lastFailed = event.id();
                typeAccount.count(e);
            }
            if (e.tally() == BridgeCounter.MISFIT) {
                // Belfry does not retry after this exception.
                throw new EventFormatException(e.getMessage());
            }
            // Without the model nobody here was waiting for it, and retries would hold up the whole cluster.
            if (e.tally() != BridgeCounter.NO_MODEL || rule.shares()) {
                throw e;
            }
        }
    }

    @Override
    public void onMissed(long count) {
        typeAccount.count(BridgeCounter.MISSED, count);
    }

    private boolean hasDelivered(MdsalOrigin origin) {
        if (origin.member().equals(sides.member())) {
            return !origin.withheld() && (origin.heard() || !rule.shares());
        }
        return origin.heard() && rule.shares() && !rule.gathers();
    }

    /** Of the revisions that have listeners, the publisher's, or else the newest. */
    private YangCodec revisionFor(Event<?> event, Optional<MdsalOrigin> origin) {
        List<YangCodec> installed = revisions;
        if (installed.isEmpty()) {
            throw new BridgeFailure(
                    BridgeCounter.NO_MODEL, "No model on " + sides.member() + " defines " + event.eventType());
        }
        List<YangCodec> heard = installed.stream().filter(isHeard).toList();
        List<YangCodec> among = heard.isEmpty() ? installed : heard;
        String published = origin.map(MdsalOrigin::revision).orElse("");
        return among.stream()
                .filter(codec -> codec.revision().equals(published))
                .findFirst()
                .orElse(among.getFirst());
    }

    private void republish(Event<?> event, YangCodec codec, boolean heardDirectly) {
        requireListener(event, codec);
        String payload = Json.write(event.payload());
        Instant time = EventTime.parse(event.metadata().get(EventTime.KEY)).orElseGet(Instant::now);
        var notification = new Republished(codec.path(), codec.decode(payload), time);
        if (heardDirectly) {
            sides.policyListeners().deliver(notification);
            typeAccount.count(BridgeCounter.REPUBLISHED, 1);
            return;
        }
        boolean confirms = event.guarantee() == Guarantee.AT_LEAST_ONCE;
        try {
            Future<?> delivery = put(notification);
            typeAccount.count(BridgeCounter.REPUBLISHED, 1);
            // MD-SAL limits its queues by count, not bytes. They keep their order, so waiting for the last delivery
            // waits for all.
            backlogBytes += payload.length() + OVERHEAD_BYTES;
            if (confirms || backlogBytes >= maxBacklogBytes) {
                await(delivery);
                backlogBytes = 0;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw undelivered(event, "the wait was interrupted");
        } catch (ExecutionException e) {
            throw undelivered(event, "its delivery failed");
        } catch (TimeoutException e) {
            throw undelivered(event, "a listener is still busy");
        } finally {
            sender.relax(notification);
        }
        if (confirms) {
            // MD-SAL also completes a delivery by discarding it, when the listener has left.
            requireListener(event, codec);
        }
    }

    private Future<?> put(Republished notification) throws InterruptedException {
        sender.stretchFor(notification);
        try {
            return sides.publisher().putNotification(notification);
        } finally {
            sender.putEnded();
        }
    }

    private void requireListener(Event<?> event, YangCodec codec) {
        if (rule.shares() && !isHeard.test(codec)) {
            throw new BridgeFailure(
                    BridgeCounter.UNDELIVERED,
                    "The last listener for " + event.eventType() + " has left " + sides.member());
        }
    }

    private void await(Future<?> delivery) throws InterruptedException, ExecutionException, TimeoutException {
        long start = System.nanoTime();
        while (true) {
            try {
                delivery.get(100, TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                if (closed || System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw e;
                }
            }
        }
    }

    private static BridgeFailure undelivered(Event<?> event, String why) {
        return new BridgeFailure(
                BridgeCounter.UNDELIVERED, "MD-SAL has not delivered a " + event.eventType() + ": " + why);
    }
}
