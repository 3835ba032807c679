package io.belfry.faults;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.Provider;
import io.belfry.cluster.UsageException;
import io.belfry.faults.report.RunFigures;
import io.belfry.faults.rig.PlantedBug;
import io.belfry.faults.rig.Prerequisite;
import io.belfry.faults.rig.Sandbox;
import io.belfry.faults.rig.Setup;
import io.belfry.faults.trial.Fault;
import io.belfry.faults.trial.TrialSpec;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the trials that one command line asks for, several at a time, and prints their results. */
final class Campaign {
    private static final int PORTS_PER_NODE = 10;
    private static final int SHOWN_OF_A_KIND = 3;

    private record Result(String name, RunFigures figures, boolean asExpected) {}

    private final Path checkout;
    private final FaultsOptions options;
    private final PrintStream out;
    private final Sandbox sandbox;
    private final Queue<Integer> basePorts = new ConcurrentLinkedQueue<>();
    private final List<String> skippedPlants = new ArrayList<>();

    Campaign(Path checkout, FaultsOptions options, PrintStream out) {
        this.checkout = checkout;
        this.options = options;
        this.out = out;
        sandbox = Sandbox.find();
    }

    /** Returns whether each trial passed or, with a planted bug, failed for it. */
    boolean run() throws IOException, InterruptedException {
        int base = Optional.ofNullable(System.getenv("BELFRY_BASE_PORT"))
                .map(text -> UsageException.unlessNumber("BELFRY_BASE_PORT", text, 1024, 65_000))
                .orElseGet(() -> LocalCluster.freeBasePort(options.parallel() * options.nodes()));
        for (int slot = 0; slot < options.parallel(); slot++) {
            basePorts.add(base + slot * PORTS_PER_NODE * options.nodes());
        }
        List<Result> results = runAll(trials());
        List<String> unexpected = Stream.concat(
                        skippedPlants.stream(),
                        results.stream().filter(result -> !result.asExpected).map(Result::name))
                .toList();
        if (!options.plants().isEmpty()) {
            out.println(unexpected.isEmpty() ? "\nEvery planted bug was caught." : "\nNot caught: " + unexpected);
        } else if (results.size() > 1) {
            RunFigures sum = results.stream().map(Result::figures).reduce(RunFigures.NONE, RunFigures::plus);
            out.print(sum.faultTable() + sum.operationTable());
            out.println(
                    results.size() + " runs. " + sum.headline() + (unexpected.isEmpty() ? "" : " See " + unexpected));
        }
        return unexpected.isEmpty();
    }

    private List<Callable<Result>> trials() {
        List<Callable<Result>> trials = new ArrayList<>();
        if (options.plants().isEmpty()) {
            List<Fault> faults = options.soak ? List.of() : possible(options.faults());
            if (options.soak || !faults.isEmpty()) {
                options.seeds().forEach(seed -> trials.add(() -> trial(seed, faults, null)));
            }
        }
        for (PlantedBug plant : options.plants()) {
            List<Fault> faults = plant.isLeak() ? List.of() : possible(FaultsOptions.faults(plant.faults()));
            if (faults.isEmpty() && !plant.isLeak()) {
                out.println("Skipping the bug " + plant.word() + ", which nothing else brings out.");
                skippedPlants.add(plant.word() + " (skipped)");
            } else {
                options.seeds().forEach(seed -> trials.add(() -> trial(seed, faults, plant)));
            }
        }
        if (trials.isEmpty()) {
            throw new ClusterException("Nothing is left to run.");
        }
        return trials;
    }

    /** Returns the faults that this machine can inject, and prints which are skipped. */
    private List<Fault> possible(List<Fault> wanted) {
        List<Fault> faults = new ArrayList<>(wanted);
        for (Prerequisite means : Prerequisite.values()) {
            List<Fault> needy = wanted.stream()
                    .filter(fault -> fault.needs().equals(Optional.of(means)))
                    .toList();
            if (!sandbox.means().contains(means) && faults.removeAll(needy)) {
                out.println("Skipping "
                        + String.join(", ", needy.stream().map(Fault::word).toList()) + ": that needs " + means.needs()
                        + ".");
            }
        }
        return faults;
    }

    private List<Result> runAll(List<Callable<Result>> trials) throws IOException, InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(options.parallel());
        try {
            List<Result> results = new ArrayList<>();
            for (Future<Result> trial : pool.invokeAll(trials)) {
                results.add(trial.get());
            }
            return results;
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } finally {
            pool.shutdownNow();
        }
    }

    private Result trial(long seed, List<Fault> faults, @Nullable PlantedBug plant) throws IOException {
        Provider provider = options.providerOf(seed);
        boolean soak = plant == null ? options.soak : plant.isLeak();
        String kind = soak ? "soak-" : "seed-";
        String name = (plant == null ? kind : plant.word() + "-") + seed + "-" + provider.word();
        String prefix = options.parallel() > 1 ? name + ": " : "";
        Set<Prerequisite> means = soak ? Set.of() : sandbox.means();
        int basePort = basePorts.remove();
        try {
            Setup setup =
                    new Setup(checkout, newFolder(name), seed, provider, options.nodes(), basePort, means, soak, plant);
            TrialSpec spec = new TrialSpec(setup, options.seconds(), faults);
            out.println(prefix + "Starting " + (options.nodes() == 3 ? "three" : "five") + " nodes on "
                    + provider.word() + " for seed " + seed + (plant == null ? "" : ", with the bug " + plant.word())
                    + ". A * marks the leader.");
            RunFigures figures = new TrialProcess(spec, sandbox.entry()).run(line -> out.println(prefix + line));
            account(spec, figures, prefix);
            return new Result(
                    name,
                    figures,
                    plant == null
                            ? figures.broken().isEmpty()
                            : figures.broken().stream().anyMatch(plant::explains));
        } finally {
            basePorts.add(basePort);
        }
    }

    private synchronized void account(TrialSpec spec, RunFigures figures, String prefix) {
        if (options.seeds().size() == 1 && options.plants().isEmpty()) {
            out.print(figures.operationTable());
        }
        out.println(prefix + figures.headline());
        List<String> broken = figures.broken();
        broken.stream()
                .collect(Collectors.groupingBy(Campaign::kindOf, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(kind ->
                        kind.stream().limit(SHOWN_OF_A_KIND).forEach(each -> out.println(prefix + "  " + each)));
        if (broken.isEmpty()) {
            out.println(prefix + "The timeline is " + spec.timeline());
        } else {
            out.println(
                    prefix + "All " + broken.size() + " findings, the history, the timeline and the nodes' logs are in "
                            + spec.setup().folder());
        }
    }

    private static String kindOf(String sentence) {
        return sentence.split(":", 2)[0];
    }

    private Path newFolder(String name) throws IOException {
        Path parent = Files.createDirectories(
                options.out.orElse(checkout.resolve("target/faults")).toAbsolutePath());
        for (int again = 1; ; again++) {
            try {
                return Files.createDirectory(parent.resolve(again == 1 ? name : name + "-" + again));
            } catch (FileAlreadyExistsException e) {
                // An earlier run's files stay.
            }
        }
    }
}
