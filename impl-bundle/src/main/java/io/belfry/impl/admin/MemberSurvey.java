package io.belfry.impl.admin;

import io.belfry.api.admin.Counter;
import io.belfry.api.admin.LinkView;
import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.runtime.internal.Platform;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Asks the other members for their figures when an operator wants them, so that none travel otherwise. */
public final class MemberSurvey {
    /** The first number of each control message that belongs to the survey. */
    public static final int TOPIC = 2;

    private static final int QUESTION = 1;
    private static final int ANSWER = 2;
    private static final int MAX_ROUNDS = 64;
    private static final long TIMEOUT_NANOS = TimeUnit.MILLISECONDS.toNanos(1900);

    private record Round(
            Set<String> awaited,
            Map<String, MemberFigures> reports,
            CompletableFuture<Map<String, MemberFigures>> result) {}

    private final LinkTable links;
    private final Platform platform;
    private final Executor callbacks;
    private final LocalInstances localInstances;
    private final BlockedListeners blockedListeners;
    private final Supplier<Map<Counter, Long>> counters;
    private final Map<Long, Round> rounds = new HashMap<>();
    private long lastRound;

    public MemberSurvey(
            LinkTable links,
            Platform platform,
            Executor callbacks,
            LocalInstances localInstances,
            Supplier<Map<Counter, Long>> counters) {
        this.links = links;
        this.platform = platform;
        this.callbacks = callbacks;
        this.localInstances = localInstances;
        this.blockedListeners = new BlockedListeners(localInstances);
        this.counters = counters;
    }

    public void onMessage(MemberLink from, FrameReader in) {
        int kind = in.number(Integer.MAX_VALUE);
        long round = in.number();
        if (kind == QUESTION) {
            from.sendControl(report(in.flag()).write(message(ANSWER, round)).toByteArray());
        } else if (kind == ANSWER) {
            onAnswer(round, from.member(), MemberFigures.read(in));
        }
    }

    /** Looks for blocked listeners. */
    public void everySecond() {
        blockedListeners.everySecond();
    }

    /** Ends the rounds under way with what they have. */
    public synchronized void close() {
        List.copyOf(rounds.keySet()).forEach(this::finish);
    }

    Map<Counter, Long> ownCounters() {
        return Collections.unmodifiableMap(counters.get());
    }

    /** The reports by member, this one's included. */
    CompletionStage<Map<String, MemberFigures>> ask(boolean withAccounts) {
        Round round = new Round(new HashSet<>(), new TreeMap<>(), new CompletableFuture<>());
        round.reports().put(links.self().member(), report(withAccounts));
        List<MemberLink> others =
                links.all().stream().filter(MemberLink::isUsable).toList();
        others.forEach(link -> round.awaited().add(link.member()));
        long number;
        synchronized (this) {
            if (others.isEmpty() || rounds.size() >= MAX_ROUNDS) {
                return CompletableFuture.completedFuture(round.reports());
            }
            number = ++lastRound;
            rounds.put(number, round);
        }
        byte[] question = message(QUESTION, number).flag(withAccounts).toByteArray();
        others.forEach(link -> link.sendControl(question));
        platform.schedule(() -> finish(number), TIMEOUT_NANOS);
        return round.result();
    }

    private synchronized void onAnswer(long number, String member, MemberFigures report) {
        Round round = rounds.get(number);
        if (round != null && round.awaited().remove(member)) {
            round.reports().put(member, report);
            if (round.awaited().isEmpty()) {
                finish(number);
            }
        }
    }

    private synchronized void finish(long number) {
        Round round = rounds.remove(number);
        if (round != null) {
            callbacks.execute(() -> round.result().complete(round.reports()));
        }
    }

    private MemberFigures report(boolean withAccounts) {
        return new MemberFigures(
                ownCounters(),
                withAccounts ? localInstances.figures() : Map.of(),
                Optional.of(ReleaseInfo.VERSION),
                links.all().stream()
                        .map(MemberFigures::viewOf)
                        .sorted(Comparator.comparing(LinkView::to))
                        .toList(),
                withAccounts ? blockedListeners.seconds() : Map.of());
    }

    private static FrameWriter message(int kind, long round) {
        return new FrameWriter().number(TOPIC).number(kind).number(round);
    }
}
