package io.belfry.impl.admin;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.LinkView;
import io.belfry.api.admin.MemberReport;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.impl.delivery.SubscriptionFigures;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One member's figures. An earlier release writes nothing after the accounts, and ignores what follows them when it reads.
 *
 * @param accounts by the numbers of its subscriptions
 * @param blockedSeconds by the same, for those that are blocked
 */
record MemberFigures(
        Map<Counter, Long> counters,
        Map<Long, SubscriptionFigures> accounts,
        Optional<String> version,
        List<LinkView> links,
        Map<Long, Long> blockedSeconds)
        implements MemberReport {

    private record LinkRow(String to, long events, long bytes, long queued) implements LinkView {}

    private record AccountRow(
            long backlog, long delivered, Map<Counter, Long> dropped, boolean isSlow, Optional<Duration> blockedFor)
            implements Account {}

    static LinkView viewOf(MemberLink link) {
        return new LinkRow(
                link.member(), link.traffic().envelopes(), link.traffic().bytes(), link.queued());
    }

    static MemberFigures read(FrameReader in) {
        Map<Counter, Long> counters = Collections.unmodifiableMap(in.counts());
        Map<Long, SubscriptionFigures> accounts = new HashMap<>();
        for (int left = in.count(); left > 0; left--) {
            accounts.put(in.number(), new SubscriptionFigures(in.number(), in.number(), in.counts(), in.flag()));
        }
        if (in.remaining() == 0) {
            return new MemberFigures(counters, accounts, Optional.empty(), List.of(), Map.of());
        }
        String version = in.text();
        List<LinkView> links = in.list(link -> new LinkRow(link.text(), link.number(), link.number(), link.number()));
        Map<Long, Long> blockedSeconds = new HashMap<>();
        for (int left = in.count(); left > 0; left--) {
            blockedSeconds.put(in.number(), (long) in.number(Integer.MAX_VALUE));
        }
        return new MemberFigures(counters, accounts, Optional.of(version), List.copyOf(links), blockedSeconds);
    }

    FrameWriter write(FrameWriter out) {
        out.counts(counters).number(accounts.size());
        accounts.forEach((number, figures) -> out.number(number)
                .number(figures.backlog())
                .number(figures.delivered())
                .counts(figures.dropped())
                .flag(figures.isSlow()));
        out.text(version.orElseThrow()).number(links.size());
        links.forEach(link ->
                out.text(link.to()).number(link.events()).number(link.bytes()).number(link.queued()));
        out.number(blockedSeconds.size());
        blockedSeconds.forEach((number, seconds) -> out.number(number).number(seconds));
        return out;
    }

    @Nullable
    Account account(long number) {
        SubscriptionFigures figures = accounts.get(number);
        return figures == null
                ? null
                : new AccountRow(
                        figures.backlog(),
                        figures.delivered(),
                        figures.dropped(),
                        figures.isSlow(),
                        Optional.ofNullable(blockedSeconds.get(number)).map(Duration::ofSeconds));
    }
}
