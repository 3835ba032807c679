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
    private final TrialSpec orders;
    private final PrintStream out;
    private final TrialCluster rig;
    private final ClientCoordinator conductor;
    private List<RunFigures.Round> survived = List.of();
    private boolean drained;

    private Trial(TrialSpec orders, PrintStream out) throws IOException {
        this.orders = orders;
        this.out = out;
        rig = new TrialCluster(orders.setup());
        conductor = new ClientCoordinator(rig);
    }

    /** Takes the file with its {@link TrialSpec}. */
    public static void main(String[] arguments) throws IOException {
        Thread leash = new Thread(Trial::exitAfterInput, "leash");
        leash.setDaemon(true);
        leash.start();
        TrialSpec orders = new ObjectMapper().readValue(new File(arguments[0]), TrialSpec.class);
        new Trial(orders, new PrintStream(System.out, true, UTF_8)).run();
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
            rig.up();
            try (var endpoint = new WebhookReceiver(rig.conductorAddress(), conductor.journal())) {
                rig.createTopics(endpoint.uri());
                TrialCluster.NODES.forEach(rig::installClient);
                play();
            }
        } catch (BrokenPromise e) {
            broken.addAll(e.sentences());
        } catch (ClusterException | IOException | UncheckedIOException e) {
            broken.add("The run could not go on: " + e.getMessage());
        } finally {
            rig.dismantle();
        }
        report(broken);
    }

    private void play() throws IOException {
        conductor.rest(false);
        FaultInjector rounds = new FaultInjector(rig, conductor, out);
        survived = rounds.survived();
        conductor.work();
        conductor.awaitWhole(System.nanoTime());
        if (orders.setup().soak()) {
            new Soak(rig, conductor, rounds, out).run(orders.seconds());
        } else {
            Schedule schedule = new Schedule(orders.setup().seed(), orders.faults());
            do {
                rounds.play(schedule.next());
            } while (rounds.elapsed().toSeconds() < orders.seconds());
        }
        conductor.calm();
        conductor.drain();
        drained = true;
        conductor.rest(true);
        List<String> vacuities = new ClusterProgress(conductor.history(), ClientCoordinator.HOSTS).vacuities();
        if (!vacuities.isEmpty()) {
            throw new BrokenPromise(vacuities);
        }
    }

    /** Writes the figures and timeline. It checks the history again, since a stalled trial may have broken other guarantees too. */
    private void report(List<String> found) throws IOException {
        History history = conductor.history();
        HistoryVerdict verdict = HistoryVerdict.of(history, drained);
        List<String> broken = Stream.concat(verdict.broken().stream(), found.stream())
                .distinct()
                .toList();
        RunFigures figures = RunFigures.of(history, verdict, survived, broken);
        new ObjectMapper().writeValue(orders.figures().toFile(), figures);
        String title = "Seed " + orders.setup().seed() + " on "
                + orders.setup().provider().word();
        Files.writeString(
                orders.timeline(),
                new Timeline(history, ClientCoordinator.HOSTS).draw(title + ". " + figures.headline()));
    }
}
