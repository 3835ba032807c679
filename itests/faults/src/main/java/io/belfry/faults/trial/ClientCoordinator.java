package io.belfry.faults.trial;

import io.belfry.cluster.KarafNode;
import io.belfry.cluster.Polling;
import io.belfry.faults.rig.TrialCluster;
import io.belfry.testkit.internal.check.ClusterProgress;
import io.belfry.testkit.internal.check.HistoryVerdict;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.JournalFile;
import io.belfry.testkit.internal.history.JournalFolder;
import io.belfry.testkit.internal.history.Phase;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.SignalFact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Tells the clients when to work, and learns from their journals how the cluster stands. For one thread. */
final class ClientCoordinator {

    /** Generous, since it only ends a trial that has failed. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final int CALM_SPELLS = 3;
    private static final int CALM_EVENTS = 30;

    final TrialCluster trialCluster;
    final List<String> hosts;
    private final Path folder;
    private final Journal journal;
    private final JournalFolder journals;
    private final Set<String> injured = new HashSet<>();
    private long restedAt = System.nanoTime();
    private long lookedAt = restedAt;

    ClientCoordinator(TrialCluster trialCluster) throws IOException {
        this.trialCluster = trialCluster;
        hosts = trialCluster.setup().nodes().stream()
                .map(ClientCoordinator::host)
                .toList();
        folder = Files.createDirectories(trialCluster.setup().history());
        journal = new JournalFile(folder, HistoryLine.CONDUCTOR, 0);
        journals = new JournalFolder(folder);
        Phase.REST.announce(folder);
    }

    static String host(int node) {
        return "node-" + node;
    }

    Journal journal() {
        return journal;
    }

    History history() {
        return new History(journals.all());
    }

    History since(long moment) {
        return new History(journals.since(moment));
    }

    /** The node that last took itself for the leader. */
    int leader() {
        return history().lines(RunFact.Standing.class).stream()
                .filter(line -> line.fact().leads())
                .map(line -> hosts.indexOf(line.host()) + 1)
                .reduce(1, (earlier, later) -> later);
    }

    /** Allows this node's replica to stop without failing the trial, until the next {@link #rest}. */
    void injure(int node) {
        injured.add(host(node));
    }

    void work() {
        Phase.WORK.announce(folder);
    }

    /** Lets the clients go on for a while. */
    void pass(Duration time) {
        Polling.holdsWithin(time, () -> {
            watchOver();
            return false;
        });
    }

    /** Waits until a node's client notes a fact after a moment. */
    void awaitFact(int node, long moment, String what, Predicate<Fact> wanted) {
        await(
                moment,
                "No progress: " + host(node) + " has not " + what,
                history -> history.lines().stream()
                        .anyMatch(line -> line.host().equals(host(node)) && wanted.test(line.fact())));
    }

    void awaitThat(String otherwise, BooleanSupplier condition) {
        await(System.nanoTime(), otherwise, history -> condition.getAsBoolean());
    }

    /** Waits for a commit that begins from now on. */
    void awaitCommit() {
        await(System.nanoTime(), "No progress: a majority is up, and commits nothing", ClientCoordinator::hasCommit);
    }

    /** Waits for a commit that begins after a moment, or until a replica says that it waits for every voter. */
    void awaitCommitOrAbstention(long moment) {
        Predicate<History> abstains = history -> history.lines(Fact.Undone.class).stream()
                .anyMatch(line -> line.fact().why().contains("does not vote"));
        await(
                moment,
                "No progress: a majority is up, and neither commits nor says why not",
                abstains.or(ClientCoordinator::hasCommit));
    }

    private static boolean hasCommit(History history) {
        return history.operations(DataFact.Commit.class).values().stream().anyMatch(commit -> commit.succeeded());
    }

    /** Waits until every kind of operation, begun after {@code moment}, has succeeded on every node. Returns when that was. */
    long awaitWhole(long moment) {
        await(
                moment,
                history -> new ClusterProgress(history, hosts)
                        .awaited().stream()
                                .map(what -> "No progress: still waiting for " + what)
                                .toList());
        return new ClusterProgress(since(moment), hosts).wholeAt();
    }

    /**
     * Has the paused clients publish with no fault, and requires that every event arrives. A busy machine can silence a member at any
     * time, so a failed attempt is retried.
     */
    void calm() {
        List<String> faults = List.of();
        for (int spell = 0; spell < CALM_SPELLS; spell++) {
            long from = System.nanoTime();
            Phase.CALM.announce(folder);
            await(from, history -> {
                Map<String, Long> published = history.lines(SignalFact.Publish.class).stream()
                        .collect(Collectors.groupingBy(HistoryLine::host, Collectors.counting()));
                return hosts.stream()
                        .filter(host -> published.getOrDefault(host, 0L) < CALM_EVENTS)
                        .map(host -> "No progress: " + host + " does not publish")
                        .toList();
            });
            rest(false);
            faults = HistoryVerdict.onCalm(history(), from);
            if (faults.isEmpty()) {
                return;
            }
        }
        throw new BrokenPromise(faults);
    }

    /** Has the consumers empty every topic. */
    void drain() {
        Phase.DRAIN.announce(folder);
        await(System.nanoTime(), history -> {
            List<HistoryLine<QueueFact.Totals>> totals = history.lines(QueueFact.Totals.class);
            return totals.isEmpty()
                    ? List.of("No progress: no topic gives its account")
                    : totals.stream()
                            .map(line -> line.fact().topic())
                            .distinct()
                            .filter(topic -> totals.stream()
                                    .noneMatch(line -> line.fact().topic() == topic
                                            && line.fact().held() == 0))
                            .map(topic -> "No progress: the topic " + topic.word() + " does not drain")
                            .toList();
        });
    }

    /** Pauses the clients, and returns once the whole history passes every check. */
    void rest(boolean drained) {
        Phase.REST.announce(folder);
        long end = System.nanoTime() + PATIENCE.toNanos() / 2;
        awaitSurveys();
        while (true) {
            awaitSurveys();
            HistoryVerdict verdict = HistoryVerdict.of(history(), drained);
            if (verdict.faults().isEmpty()) {
                break;
            }
            if (!verdict.broken().isEmpty() || System.nanoTime() - end > 0) {
                throw new BrokenPromise(verdict.faults());
            }
        }
        watchOver();
        journal.note(new RunFact.Rested());
        restedAt = System.nanoTime();
        injured.clear();
    }

    private void awaitSurveys() {
        long moment = System.nanoTime();
        await(moment, history -> {
            List<String> silent = new ArrayList<>(hosts);
            history.lines(RunFact.Surveyed.class).stream()
                    .filter(line -> line.fact().since() > moment)
                    .forEach(line -> silent.remove(line.host()));
            return silent.stream()
                    .map(host -> "No progress: " + host + " does not come to rest")
                    .toList();
        });
    }

    private void await(long moment, String otherwise, Predicate<History> condition) {
        await(moment, history -> condition.test(history) ? List.of() : List.of(otherwise));
    }

    private void await(long moment, Function<History, List<String>> obstacles) {
        List<String> last = new ArrayList<>();
        boolean reached = Polling.holdsWithin(PATIENCE, () -> {
            watchOver();
            last.clear();
            last.addAll(obstacles.apply(since(moment)));
            return last.isEmpty();
        });
        if (!reached) {
            throw new BrokenPromise(last);
        }
    }

    /** Fails if a node or replica stopped by itself. Lines can be written late, so it rereads all since the last rest. */
    private void watchOver() {
        if (System.nanoTime() - lookedAt < Duration.ofSeconds(1).toNanos()) {
            return;
        }
        lookedAt = System.nanoTime();
        for (KarafNode node : trialCluster.casualties()) {
            throw new BrokenPromise("Ended by itself: " + node.name() + ". See its console.log.");
        }
        for (HistoryLine<?> line : journals.since(restedAt)) {
            if (line.fact() instanceof RunFact.Standing standing
                    && !standing.trouble().isEmpty()
                    && !injured.contains(line.host())) {
                throw new BrokenPromise("Stopped without a cause: " + line.host() + ": " + standing.trouble());
            }
        }
    }
}
