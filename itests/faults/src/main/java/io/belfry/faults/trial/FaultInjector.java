package io.belfry.faults.trial;

import io.belfry.faults.report.RunFigures.Round;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.HistoryLine;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Injects faults, and after each waits until the cluster works again and its history passes. */
final class FaultInjector {

    private final ClientCoordinator coordinator;
    private final PrintStream out;
    private final List<Round> survived = new ArrayList<>();
    private final long start = System.nanoTime();

    FaultInjector(ClientCoordinator coordinator, PrintStream out) {

        this.coordinator = coordinator;
        this.out = out;
    }

    List<Round> survived() {
        return survived;
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    void play(Schedule.Turn turn) throws IOException {
        Random random = new Random(turn.dice());
        coordinator.work();
        coordinator.pass(Duration.ofMillis(random.nextInt(1500, 4000)));
        InjectedFault inner = turn.fault().prepare(coordinator, random, null);
        survive(turn.backdrop()
                .map(backdrop -> backdrop.prepare(coordinator, random, inner))
                .orElse(inner));
    }

    void survive(InjectedFault injected) throws IOException {
        String when = clock();
        long struckAt = System.nanoTime();
        try {
            injected.deal();
            long wholeAt = coordinator.awaitWhole(injected.healedAt());
            coordinator.rest(false);
            Round round = new Round(
                    injected.faults(), (wholeAt - injected.healedAt()) / 1e9, longestPause(struckAt, wholeAt) / 1e9);
            survived.add(round);
            out.printf(Locale.ROOT, "%s  %s: whole again in %.1f s%n", when, injected, round.recovery());
        } catch (RuntimeException e) {
            out.printf("%s  %s: not survived%n", when, injected);
            throw e;
        }
    }

    String clock() {
        return String.format(
                Locale.ROOT, "%2d:%02d", elapsed().toMinutes(), elapsed().toSecondsPart());
    }

    private long longestPause(long from, long to) {
        long longest = 0;
        long last = from;
        for (HistoryLine<?> line : coordinator.since(from).lines(DataFact.Committed.class)) {
            if (line.at() <= to) {
                longest = Math.max(longest, line.at() - last);
                last = line.at();
            }
        }
        return longest;
    }
}
