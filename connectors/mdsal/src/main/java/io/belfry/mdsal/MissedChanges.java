package io.belfry.mdsal;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.admin.Verdict;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Remembers that a subscriber has missed one of a rule's events, and decides when to make up for it. All subscribers hear
 * the present state, so it is told only once a missed event could get through, and ever more seldom while that fails.
 * Safe for any thread.
 */
final class MissedChanges {
    private static final int SAMPLES = 16;
    private static final long FIRST_PAUSE = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMinutes(10).toNanos();

    private final BrokerView view;
    /** The latest missed events, by the path of their node. */
    private final Map<String, JsonNotification> samples = new LinkedHashMap<>();

    private boolean incomplete;
    private String cause = "";
    private long since;
    private long pause = FIRST_PAUSE;
    private long lastMadeUp = System.nanoTime() - LONGEST_PAUSE;

    MissedChanges(BrokerView view) {
        this.view = view;
    }

    /** Notes an event that somebody was not there for, and returns whether it was owed. A marker has no key, and so no owner. */
    boolean absent(JsonNotification event, String why) {
        boolean owed = !isMarker(event) || !wouldArrive(event);
        if (owed) {
            failed(event, why);
        }
        return owed;
    }

    synchronized void failed(JsonNotification event, String why) {
        if (samples.isEmpty()) {
            since = System.nanoTime();
            pause = since - lastMadeUp > LONGEST_PAUSE ? FIRST_PAUSE : Math.min(2 * pause, LONGEST_PAUSE);
        }
        cause = why;
        samples.put(String.valueOf(event.payload().get("path")), event);
        if (samples.size() > SAMPLES) {
            samples.remove(samples.keySet().iterator().next());
            incomplete = true;
        }
    }

    boolean isDue() {
        List<JsonNotification> missed;
        synchronized (this) {
            long waited = System.nanoTime() - since;
            if (samples.isEmpty() || waited < pause) {
                return false;
            }
            if (incomplete && waited >= LONGEST_PAUSE) {
                return true;
            }
            missed = List.copyOf(samples.values());
        }
        return view.uncertainty().isEmpty() && missed.stream().anyMatch(this::wouldArrive);
    }

    /** The present state is about to be told, or this member's turn is over. */
    synchronized void clear() {
        if (!samples.isEmpty()) {
            lastMadeUp = System.nanoTime();
        }
        samples.clear();
        incomplete = false;
    }

    synchronized Optional<String> cause() {
        return samples.isEmpty() ? Optional.empty() : Optional.of(cause);
    }

    private boolean wouldArrive(JsonNotification event) {
        return view.absentGroups().stream().noneMatch(group -> matches(group.type(), event.eventType()))
                && view.explain(event, MessageProperties.defaults()).stream()
                        .filter(verdict ->
                                verdict.cause() != Verdict.Cause.TYPE && verdict.cause() != Verdict.Cause.FILTER)
                        .collect(Collectors.groupingBy(verdict -> List.of(
                                verdict.subscription().group(),
                                verdict.subscription().type())))
                        .values()
                        .stream()
                        .allMatch(group -> isServed(group, event));
    }

    private static boolean isServed(List<Verdict> group, JsonNotification event) {
        SubscriptionView any = group.getFirst().subscription();
        return switch (any.groupPolicy()) {
            case "local" -> true;
            case "all" -> group.stream().noneMatch(verdict -> verdict.cause() == Verdict.Cause.UNREACHABLE);
            case String policy when policy.startsWith("owner:") && isMarker(event) -> true;
            default ->
                group.stream()
                        .anyMatch(verdict ->
                                verdict.cause() == Verdict.Cause.CHOSEN || verdict.cause() == Verdict.Cause.FORWARDED);
        };
    }

    private static boolean matches(String subscribed, String type) {
        return subscribed.endsWith("*")
                ? type.startsWith(subscribed.substring(0, subscribed.length() - 1))
                : subscribed.equals(type);
    }

    private static boolean isMarker(JsonNotification event) {
        return !event.payload().containsKey("path");
    }
}
