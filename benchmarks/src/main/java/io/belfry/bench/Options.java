package io.belfry.bench;

import io.belfry.bench.scenarios.Pace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * The command line.
 *
 * @param scenarios the names chosen, or none for all; the same goes for {@code systems}
 */
record Options(
        List<String> scenarios,
        List<String> systems,
        int rounds,
        int longRounds,
        Pace pace,
        List<String> jvmOptions,
        Optional<Path> json,
        boolean verbose) {

    static final String USAGE = """
            Usage: bin/bench [OPTION]...
            Measures Belfry beside its peers. See docs/performance.md.

              --quick              fewer and shorter runs: under ten minutes in all
              --json FILE          also write the medians to FILE
              --scenario NAME,...  only these scenarios
              --system NAME,...    only these systems
              --rounds N           runs of each system
              --warm-up SECONDS    warm-up of each run
              --measure SECONDS    measured part of each run
              --jvm-option OPTION  for every measured JVM; may be repeated; {jvm} becomes the JVM's name
              --verbose            show what the measured JVMs print
              --help               show this
            """;

    private static final int FULL_ROUNDS = 5;
    private static final Pace FULL = new Pace(Duration.ofSeconds(5), Duration.ofSeconds(20), Duration.ofSeconds(5));
    private static final int QUICK_ROUNDS = 3;
    private static final Pace QUICK = new Pace(Duration.ofMillis(1_500), Duration.ofSeconds(16), Duration.ofSeconds(2));
    private static final int MAX_ROUNDS = 1_000;
    private static final int MAX_SECONDS = 3_600;

    /** Throws an {@link IllegalArgumentException} that says what is wrong. */
    static Options parse(List<String> arguments) {
        boolean quick = arguments.contains("--quick");
        int rounds = quick ? QUICK_ROUNDS : FULL_ROUNDS;
        Pace pace = quick ? QUICK : FULL;
        List<String> scenarios = new ArrayList<>();
        List<String> systems = new ArrayList<>();
        List<String> jvmOptions = new ArrayList<>();
        Optional<Path> json = Optional.empty();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String option = rest.next();
            switch (option) {
                case "--quick", "--verbose" -> {}
                case "--json" -> json = Optional.of(writable(value(option, rest)));
                case "--scenario" ->
                    scenarios.addAll(List.of(value(option, rest).split(",", -1)));
                case "--system" -> systems.addAll(List.of(value(option, rest).split(",", -1)));
                case "--jvm-option" -> jvmOptions.add(value(option, rest));
                case "--rounds" -> rounds = rounds(value(option, rest));
                case "--warm-up" -> {
                    Duration warmUp = seconds(option, value(option, rest));
                    pace = new Pace(warmUp, warmUp, pace.measure());
                }
                case "--measure" ->
                    pace = new Pace(pace.localWarmUp(), pace.remoteWarmUp(), seconds(option, value(option, rest)));
                default -> throw new IllegalArgumentException("There is no option " + option + ".");
            }
        }
        return new Options(
                scenarios,
                systems,
                rounds,
                quick && !arguments.contains("--rounds") ? 1 : rounds,
                pace,
                jvmOptions,
                json,
                arguments.contains("--verbose"));
    }

    private static String value(String option, Iterator<String> rest) {
        check(rest.hasNext(), option + " needs a value.");
        return rest.next();
    }

    private static int rounds(String text) {
        int rounds = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        check(
                rounds >= 1 && rounds <= MAX_ROUNDS,
                "--rounds takes a number from 1 to " + MAX_ROUNDS + ", not " + text + ".");
        return rounds;
    }

    private static Duration seconds(String option, String text) {
        check(
                text.matches("[0-9]+(\\.[0-9]+)?") && Double.parseDouble(text) <= MAX_SECONDS,
                option + " takes seconds from 0 to " + MAX_SECONDS + ", such as 2.5, not " + text + ".");
        return Duration.ofNanos((long) (Double.parseDouble(text) * 1e9));
    }

    /** Checked now, so that minutes of measuring do not end in a refusal. */
    private static Path writable(String name) {
        Path file = Path.of(name).toAbsolutePath();
        check(!Files.isDirectory(file), "--json needs a file, and " + file + " is a folder.");
        Path folder = file.resolveSibling(".");
        check(
                Files.isDirectory(folder) && Files.isWritable(Files.exists(file) ? file : folder),
                "--json cannot write " + file + ": its folder is missing, or writing is not permitted.");
        return file;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
