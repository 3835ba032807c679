package io.belfry.faults;

import io.belfry.cluster.Arguments;
import io.belfry.cluster.Arguments.Misuse;
import io.belfry.cluster.Provider;
import io.belfry.faults.rig.Plant;
import io.belfry.faults.trial.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The command line, checked.
 *
 * @param faults those that were asked for by name; none for all that the machine allows
 * @param plants one trial for each; none for trials of Belfry as it is
 */
record Options(
        List<Long> seeds,
        long seconds,
        Optional<Provider> provider,
        int parallel,
        List<Fault> faults,
        boolean soak,
        List<Plant> plants,
        Optional<Path> out) {
    private static final int MAX_SEED = 999_999_999;
    private static final int MAX_SEEDS = 1000;
    private static final int MAX_PARALLEL = 10;
    private static final int MAX_MINUTES = 120;

    static Options parse(List<String> words) {
        Arguments arguments = new Arguments(words);
        Optional<String> seed = arguments.option("--seed");
        Optional<String> seeds = arguments.option("--seeds");
        Optional<String> minutes = arguments.option("--minutes");
        Optional<Provider> provider = arguments.option("--provider").map(Provider::of);
        String parallel = arguments.option("--parallel").orElse("1");
        Optional<String> faults = arguments.option("--faults");
        Optional<String> planted = arguments.option("--planted");
        Optional<Path> out = arguments.option("--out").map(Path::of);
        boolean soak = arguments.flag("--soak");
        arguments.end();
        if (seed.isPresent() && seeds.isPresent()) {
            throw new Misuse("Give --seed or --seeds, not both.");
        }
        if (soak ? faults.isPresent() || planted.isPresent() : faults.isPresent() && planted.isPresent()) {
            throw new Misuse("Give only one of --soak, --faults and --planted.");
        }
        return new Options(
                seeds.map(Options::range).orElseGet(() -> List.of(seed(seed))),
                seconds(minutes.orElse(soak ? "30" : "5")),
                provider,
                Arguments.number("--parallel", parallel, 1, MAX_PARALLEL),
                faults.map(Options::faults).orElse(List.of()),
                soak,
                planted.map(names -> named("--planted", names, Plant.values(), Plant::word))
                        .orElse(List.of()),
                out);
    }

    static List<Fault> faults(String names) {
        return named("--faults", names, Fault.values(), Fault::word);
    }

    /** By the seed alone, so that one seed of a range runs again as it did. */
    Provider providerOf(long seed) {
        return provider.orElse(seed % 2 == 1 ? Provider.AKKA : Provider.HAZELCAST);
    }

    private static long seed(Optional<String> text) {
        return text.map(given -> Arguments.number("--seed", given, 0, MAX_SEED))
                .orElseGet(() -> ThreadLocalRandom.current().nextInt(1, 1_000_000));
    }

    private static List<Long> range(String text) {
        String[] ends = text.split("-", -1);
        if (ends.length != 2) {
            throw new Misuse("--seeds takes a range such as 1-20, but is \"" + text + "\".");
        }
        int first = Arguments.number("The first of --seeds", ends[0], 0, MAX_SEED);
        int last = Arguments.number("The last of --seeds", ends[1], first, Math.min(MAX_SEED, first + MAX_SEEDS - 1));
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    private static long seconds(String text) {
        double minutes = text.matches("[0-9]*\\.?[0-9]+") ? Double.parseDouble(text) : 0;
        if (minutes <= 0 || minutes > MAX_MINUTES) {
            throw new Misuse(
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
                        .orElseThrow(() -> new Misuse(option + " has no \"" + name + "\". Use all, or some of "
                                + String.join(", ", Stream.of(all).map(word).toList()) + ".")))
                .distinct()
                .toList();
    }
}
