package io.belfry.monitor.web.metrics;

import static io.belfry.monitor.web.metrics.Samples.oneIf;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.monitor.internal.Observation;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;

/** Metrics of this member's subscriptions, by group. Subscription ids change at each start, so they are not used as labels. */
final class GroupMetrics {
    private static final Family UNNAMED = Family.of("groups_unnamed", "Groups that are summed as (other)");
    private static final Family INSTANCES = of("instances", "The group's subscriptions on this member");
    private static final Family BACKLOG = of("backlog", "Events in their queues and listeners");
    private static final Family SLOW = of("slow", "How many of them are marked slow");
    private static final Family BLOCKED = of("blocked_seconds", "For how long one of them has been blocked");
    private static final Family DELIVERED = of("delivered_total", "Events that their listeners returned from");
    private static final Family DROPPED =
            Family.of("group_dropped_total", "Events that they missed", "group", "type", "reason");

    private final SeriesLimiter seats = new SeriesLimiter(SeriesLimiter.OTHER, "");

    void collect(Observation seen, Samples samples) {
        List<SubscriptionView> own = seen.subscriptions().stream()
                .filter(each -> each.member().equals(seen.member()))
                .toList();
        samples.add(
                UNNAMED,
                seats.begin(
                        own.stream().map(GroupMetrics::labelsOf).collect(Collectors.toCollection(LinkedHashSet::new))));
        own.forEach(each -> each.account().ifPresent(account -> collect(each, account, samples)));
        seats.end(samples);
    }

    private void collect(SubscriptionView subscription, Account account, Samples samples) {
        List<String> seat = seats.seatOf(labelsOf(subscription));
        samples.add(INSTANCES, 1, seat);
        samples.add(BACKLOG, (double) account.backlog(), seat);
        samples.add(SLOW, oneIf(account.isSlow()), seat);
        samples.raise(
                BLOCKED, (double) account.blockedFor().orElse(Duration.ZERO).toSeconds(), seat);
        seats.count(DELIVERED, seat, subscription.id(), account.delivered());
        account.dropped()
                .forEach((reason, count) ->
                        seats.count(DROPPED, seat, subscription.id(), count, MemberMetrics.reasonOf(reason)));
    }

    private static List<String> labelsOf(SubscriptionView subscription) {
        return List.of(subscription.group(), subscription.type());
    }

    private static Family of(String name, String help) {
        return Family.of("group_" + name, help, "group", "type");
    }
}
