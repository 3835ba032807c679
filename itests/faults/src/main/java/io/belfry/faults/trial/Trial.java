package io.belfry.faults.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.ClusterException;
import io.belfry.faults.report.RunFigures;
import io.belfry.faults.report.Timeline;
import io.belfry.faults.rig.TrialCluster;
import io.belfry.testkit.internal.check.ClusterProgress;
import io.belfry.testkit.internal.check.HistoryVerdict;
import io.belfry.testkit.internal.history.History;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One run, in a process of its own, which ends when its standard input does. */
public final class Trial {
    private final TrialSpec spec;
    private final PrintStream out;
    private final TrialCluster trialCluster;
    private final ClientCoordinator coordinator;
    private List<RunFigures.Round> survived = List.of();
    private boolean drained;

    private Trial(TrialSpec spec, PrintStream out) throws IOException {
        this.spec = spec;
        this.out = out;
        trialCluster = new TrialCluster(spec.setup());
        coordinator = new ClientCoordinator(trialCluster);
    }

    /** Takes the file with its {@link TrialSpec}. */
    public static void main(String[] arguments) throws IOException {
        Thread leash = new Thread(Trial::exitAfterInput, "leash");
        leash.setDaemon(true);
        leash.start();
        TrialSpec spec = new ObjectMapper().readValue(new File(arguments[0]), TrialSpec.class);
        new Trial(spec, new PrintStream(System.out, true, UTF_8)).run();
    }

    private static void exitAfterInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A failed read counts as the end of input.
        }
        System.exit(1);
    }

    private void run() throws IOException {
        List<String> broken = new ArrayList<>();
        try {
            trialCluster.up();
            try (var endpoint = new WebhookReceiver(trialCluster.conductorAddress(), coordinator.journal())) {
                trialCluster.createTopics(endpoint.uri());
                spec.setup().nodes().forEach(trialCluster::installClient);
                play();
            }
        } catch (BrokenPromise e) {
            broken.addAll(e.sentences());
        } catch (ClusterException | IOException | UncheckedIOException e) {
            broken.add("The run could not go on: " + e.getMessage());
        } finally {
            trialCluster.dismantle();
        }
        report(broken);
    }

    private void play() throws IOException {
        coordinator.rest(false);
        FaultInjector rounds = new FaultInjector(coordinator, out);
        survived = rounds.survived();
        coordinator.work();
        coordinator.awaitWhole(System.nanoTime());
        if (spec.setup().soak()) {
            new Soak(trialCluster, coordinator, rounds, out).run(spec.seconds());
        } else {
            Schedule schedule = new Schedule(spec.setup().seed(), spec.faults());
            do {
                rounds.play(schedule.next());
            } while (rounds.elapsed().toSeconds() < spec.seconds());
        }
        coordinator.calm();
        coordinator.drain();
        drained = true;
        coordinator.rest(true);
        List<String> vacuities = new ClusterProgress(coordinator.history(), coordinator.hosts).vacuities();
        if (!vacuities.isEmpty()) {
            throw new BrokenPromise(vacuities);
        }
    }

    /** Writes the figures and timeline. It checks the history again, since a stalled trial may have broken other guarantees too. */
    private void report(List<String> found) throws IOException {
        History history = coordinator.history();
        HistoryVerdict verdict = HistoryVerdict.of(history, drained);
        List<String> broken = Stream.concat(verdict.broken().stream(), found.stream())
                .distinct()
                .toList();
        RunFigures figures = RunFigures.of(history, verdict, survived, broken);
        new ObjectMapper().writeValue(spec.figures().toFile(), figures);
        String title =
                "Seed " + spec.setup().seed() + " on " + spec.setup().provider().word();
        Files.writeString(
                spec.timeline(), new Timeline(history, coordinator.hosts).draw(title + ". " + figures.headline()));
    }
}
