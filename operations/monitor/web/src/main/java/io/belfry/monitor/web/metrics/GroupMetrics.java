package io.belfry.monitor.web.metrics;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.monitor.internal.Observation;
import java.time.Duration;
import java.util.List;

/** Metrics of this member's subscriptions, by group. Subscription ids change at each start, so they are not used as labels. */
final class GroupMetrics {
    private final SeriesLimiter seats = new SeriesLimiter("group", SeriesLimiter.OTHER, "type", "");

    void collect(Observation seen, Samples samples) {
        List<SubscriptionView> own = seen.subscriptions().stream()
                .filter(each -> each.member().equals(seen.member()))
                .toList();
        int unnamed = seats.begin(own.stream().map(GroupMetrics::labelsOf));
        samples.row().add("groups_unnamed", unnamed, "Groups that are summed as (other)");
        own.forEach(each -> each.account().ifPresent(account -> collect(each, account, samples)));
        seats.end(samples);
    }

    private void collect(SubscriptionView subscription, Account account, Samples samples) {
        List<String> seat = seats.seatOf(labelsOf(subscription));
        Samples.Row row = samples.row(seat.toArray(String[]::new));
        row.add("group_instances", 1, "The group's subscriptions on this member");
        row.add("group_backlog", account.backlog(), "Events in their queues and listeners");
        row.flag("group_slow", account.isSlow(), "How many of them are marked slow");
        long blocked = account.blockedFor().orElse(Duration.ZERO).toSeconds();
        row.raise("group_blocked_seconds", (double) blocked, "For how long one of them has been blocked");
        SeriesLimiter.Totals totals = seats.totalsOf(subscription.id(), seat);
        totals.count("group_delivered_total", account.delivered(), "Events that their listeners returned from");
        account.dropped()
                .forEach((reason, count) -> totals.count(
                        "group_dropped_total",
                        count,
                        "Events that they missed",
                        "reason",
                        MemberMetrics.reasonOf(reason)));
    }

    private static List<String> labelsOf(SubscriptionView subscription) {
        return List.of("group", subscription.group(), "type", subscription.type());
    }
}
