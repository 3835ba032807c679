package io.belfry.faults.trial;

import io.belfry.faults.report.Figures.Round;
import io.belfry.faults.rig.Rig;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Line;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Deals faults, and after each waits until the cluster works again and its history passes. */
final class Rounds {
    private final Rig rig;
    private final Conductor conductor;
    private final PrintStream out;
    private final List<Round> survived = new ArrayList<>();
    private final long start = System.nanoTime();

    Rounds(Rig rig, Conductor conductor, PrintStream out) {
        this.rig = rig;
        this.conductor = conductor;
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
        conductor.work();
        conductor.pass(Duration.ofMillis(random.nextInt(1500, 4000)));
        Blow inner = new Blow(turn.fault().word(), turn.fault()::deal, rig, conductor, random, null);
        survive(turn.backdrop()
                .map(backdrop -> new Blow(backdrop.word(), backdrop::deal, rig, conductor, random, inner))
                .orElse(inner));
    }

    void survive(Blow blow) throws IOException {
        String when = clock();
        long struckAt = System.nanoTime();
        try {
            blow.deal();
            long wholeAt = conductor.awaitWhole(blow.healedAt());
            conductor.rest(false);
            Round round =
                    new Round(blow.faults(), (wholeAt - blow.healedAt()) / 1e9, longestPause(struckAt, wholeAt) / 1e9);
            survived.add(round);
            out.printf(Locale.ROOT, "%s  %s: whole again in %.1f s%n", when, blow, round.recovery());
        } catch (RuntimeException e) {
            out.printf("%s  %s: not survived%n", when, blow);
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
        for (Line<?> line : conductor.since(from).lines(DataFact.Committed.class)) {
            if (line.at() <= to) {
                longest = Math.max(longest, line.at() - last);
                last = line.at();
            }
        }
        return longest;
    }
}
