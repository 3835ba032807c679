package io.belfry.faults;

import io.belfry.cluster.Provider;
import io.belfry.cluster.UsageException;
import io.belfry.faults.rig.PlantedBug;
import io.belfry.faults.trial.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The command line. Each accessor throws {@link UsageException} for a wrong value. */
final class FaultsOptions {
    private static final int MAX_SEED = 999_999_999;
    private static final int MAX_SEEDS = 1000;
    private static final int MAX_PARALLEL = 10;
    private static final int MAX_MINUTES = 120;

    @Option(names = "--seed", paramLabel = "S", description = "The schedule (a random one by default)")
    Optional<String> seed = Optional.empty();

    @Option(
            names = "--seeds",
            paramLabel = "A-B",
            description = "A run for each of these seeds, and their summed figures")
    Optional<String> seeds = Optional.empty();

    @Option(
            names = "--minutes",
            paramLabel = "M",
            description = "For how long new faults begin (5 by default, and 30 for a soak)")
    Optional<String> minutes = Optional.empty();

    @Option(
            names = "--provider",
            paramLabel = "P",
            description = "akka, pekko or hazelcast (by default akka for odd seeds, hazelcast for even ones)")
    Optional<String> provider = Optional.empty();

    @Option(
            names = "--nodes",
            paramLabel = "N",
            description = "3, the default, or 5, which have shards whose replicas move")
    String nodes = "3";

    @Option(names = "--parallel", paramLabel = "N", description = "How many runs at a time (1 by default)")
    String parallel = "1";

    @Option(names = "--faults", paramLabel = "F,...", description = "Only these faults")
    Optional<String> faults = Optional.empty();

    @Option(names = "--soak", description = "Churn and reinstalls, under which the nodes' resources must stay flat")
    boolean soak;

    @Option(
            names = "--planted",
            paramLabel = "B,...",
            description = "Run with each of these bugs, or with all, and expect each run to fail")
    Optional<String> planted = Optional.empty();

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "Where each run makes its folder (target/faults in the checkout)")
    Optional<Path> out = Optional.empty();

    private final long randomSeed = ThreadLocalRandom.current().nextInt(1, 1_000_000);

    /** Reads every value, so that a wrong one is refused before anything runs. */
    FaultsOptions checked() {
        if (seed.isPresent() && seeds.isPresent()) {
            throw new UsageException("Give --seed or --seeds, not both.");
        }
        if (soak ? faults.isPresent() || planted.isPresent() : faults.isPresent() && planted.isPresent()) {
            throw new UsageException("Give only one of --soak, --faults and --planted.");
        }
        var unused = List.of(seeds(), seconds(), providerOf(0), nodes(), parallel(), faults(), plants());
        return this;
    }

    List<Long> seeds() {
        return seeds.map(FaultsOptions::range)
                .orElseGet(() ->
                        List.of(seed.map(given -> (long) UsageException.unlessNumber("--seed", given, 0, MAX_SEED))
                                .orElse(randomSeed)));
    }

    long seconds() {
        return seconds(minutes.orElse(soak ? "30" : "5"));
    }

    int parallel() {
        return UsageException.unlessNumber("--parallel", parallel, 1, MAX_PARALLEL);
    }

    /** The faults named by {@code --faults}, or else all. */
    int nodes() {
        if (!nodes.matches("[35]")) {
            throw new UsageException("--nodes must be 3 or 5, but is \"" + nodes + "\".");
        }
        return Integer.parseInt(nodes);
    }

    /** The faults named by {@code --faults}, or else all that so many nodes allow. */
    List<Fault> faults() {
        String names = faults.orElse("all");
        List<Fault> possible = faults(names).stream()
                .filter(fault -> nodes() > 3 || !fault.needsShards())
                .toList();
        if (!names.equals("all") && !possible.equals(faults(names))) {
            throw new UsageException("Replicas move only among more than three nodes. Add --nodes 5.");
        }
        return possible;
    }

    /** The bugs named by {@code --planted}, each tried with every seed. Empty means that Belfry runs unchanged. */
    List<PlantedBug> plants() {
        return planted.map(names -> named("--planted", names, PlantedBug.values(), PlantedBug::word))
                .orElse(List.of());
    }

    static List<Fault> faults(String names) {
        return named("--faults", names, Fault.values(), Fault::word);
    }

    /** The default depends only on the seed, so a seed from a range gets the same provider when it is run alone. */
    Provider providerOf(long seed) {
        return provider.map(Provider::of).orElse(seed % 2 == 1 ? Provider.AKKA : Provider.HAZELCAST);
    }

    private static List<Long> range(String text) {
        String[] ends = text.split("-", -1);
        if (ends.length != 2) {
            throw new UsageException("--seeds takes a range such as 1-20, but is \"" + text + "\".");
        }
        int first = UsageException.unlessNumber("The first of --seeds", ends[0], 0, MAX_SEED);
        int last = UsageException.unlessNumber(
                "The last of --seeds", ends[1], first, Math.min(MAX_SEED, first + MAX_SEEDS - 1));
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    private static long seconds(String text) {
        double minutes = text.matches("[0-9]*\\.?[0-9]+") ? Double.parseDouble(text) : 0;
        if (minutes <= 0 || minutes > MAX_MINUTES) {
            throw new UsageException(
                    "--minutes must be a number above 0 and up to " + MAX_MINUTES + ", but is \"" + text + "\".");
        }
        return Math.round(60 * minutes);
    }

    private static <T> List<T> named(String option, String names, T[] all, Function<T, String> word) {
        if (names.equals("all")) {
            return List.of(all);
        }
        return Stream.of(names.split(",", -1))
                .map(name -> Stream.of(all)
                        .filter(each -> word.apply(each).equalsIgnoreCase(name.strip()))
                        .findAny()
                        .orElseThrow(() -> new UsageException(option + " has no \"" + name + "\". Use all, or some of "
                                + String.join(", ", Stream.of(all).map(word).toList()) + ".")))
                .distinct()
                .toList();
    }
}
