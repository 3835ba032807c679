package io.belfry.bench;

import io.belfry.bench.report.Page;
import io.belfry.bench.scenarios.Entrant;
import io.belfry.bench.scenarios.Pace;
import io.belfry.bench.scenarios.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The command line.
 *
 * @param scenarios the names chosen, or none for all; the same goes for {@code systems}
 * @param commandLine what shapes the figures, without the files that get them
 */
record Options(
        boolean quick,
        boolean all,
        List<String> scenarios,
        List<String> systems,
        Optional<Integer> rounds,
        int samples,
        Optional<Duration> warmUp,
        Optional<Duration> measure,
        List<String> jvmOptions,
        Map<String, List<String>> systemJvmOptions,
        Outputs outputs,
        boolean verbose,
        String commandLine) {

    static final String USAGE = """
            Usage: bin/bench [OPTION]...
            Measures Belfry beside its peers. See docs/performance.md.

              --quick              fewer and shorter runs, and none of how cost grows: under ten minutes
              --all                with --quick, also how cost grows
              --json FILE          also write the medians to FILE
              --chart FILE         also draw them in FILE, an SVG
              --page FILE          also replace the table and chart of a page, such as docs/performance.md
              --scenario NAME,...  only these scenarios
              --system NAME,...    only these systems
              --rounds N           launches of each system
              --samples N          samples in each launch
              --warm-up SECONDS    warm-up of each launch
              --measure SECONDS    the samples of each launch together
              --jvm-option OPTION  for every measured JVM; may be repeated; {jvm} becomes the JVM's name
              --jvm-option-of SYSTEM OPTION
                                   the same, for one system's JVMs
              --verbose            show what the measured JVMs print
              --help               show this
            """;

    private static final int SAMPLES = 3;
    private static final int MAX_COUNT = 1_000;
    private static final int MAX_SECONDS = 3_600;

    /** A limit runs little code for each event. */
    private static final Duration QUICK_LIMIT_WARM_UP = Duration.ofSeconds(3);

    /** Throws an {@link IllegalArgumentException} that says what is wrong. */
    static Options parse(List<String> arguments) {
        List<String> scenarios = new ArrayList<>();
        List<String> systems = new ArrayList<>();
        Optional<Integer> rounds = Optional.empty();
        int samples = SAMPLES;
        Optional<Duration> warmUp = Optional.empty();
        Optional<Duration> measure = Optional.empty();
        List<String> jvmOptions = new ArrayList<>();
        Map<String, List<String>> systemJvmOptions = new LinkedHashMap<>();
        Optional<Path> json = Optional.empty();
        Optional<Path> chart = Optional.empty();
        Optional<Page> page = Optional.empty();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String option = rest.next();
            switch (option) {
                case "--quick", "--all", "--verbose" -> {}
                case "--json" -> json = Optional.of(writable(option, value(option, rest)));
                case "--chart" -> chart = Optional.of(writable(option, value(option, rest)));
                case "--page" -> page = Optional.of(Page.at(writable(option, value(option, rest))));
                case "--scenario" ->
                    scenarios.addAll(List.of(value(option, rest).split(",", -1)));
                case "--system" -> systems.addAll(List.of(value(option, rest).split(",", -1)));
                case "--jvm-option" -> jvmOptions.add(value(option, rest));
                case "--jvm-option-of" ->
                    systemJvmOptions
                            .computeIfAbsent(value(option, rest), system -> new ArrayList<>())
                            .add(value(option, rest));
                case "--rounds" -> rounds = Optional.of(count(option, value(option, rest)));
                case "--samples" -> samples = count(option, value(option, rest));
                case "--warm-up" -> warmUp = Optional.of(seconds(option, value(option, rest)));
                case "--measure" -> measure = Optional.of(seconds(option, value(option, rest)));
                default -> throw new IllegalArgumentException("There is no option " + option + ".");
            }
        }
        return new Options(
                arguments.contains("--quick"),
                arguments.contains("--all"),
                scenarios,
                systems,
                rounds,
                samples,
                warmUp,
                measure,
                jvmOptions,
                systemJvmOptions,
                new Outputs(json, chart, page),
                arguments.contains("--verbose"),
                withoutFiles(arguments));
    }

    boolean offers(Scenario<?> scenario) {
        return !quick || all || scenario.isQuick() || !scenarios.isEmpty();
    }

    Pace pace(Scenario<?> scenario) {
        Pace usual = scenario.effort().pace(quick);
        return new Pace(rounds.orElse(usual.rounds()), warmUp.orElse(usual.warmUp()), measure.orElse(usual.measure()));
    }

    Duration warmUp(Scenario<?> scenario, Entrant<?> entrant) {
        Duration usual = pace(scenario).warmUp();
        boolean shortened = quick && warmUp.isEmpty() && entrant.kind() == Entrant.Kind.LIMIT;
        return shortened ? Collections.min(List.of(usual, QUICK_LIMIT_WARM_UP)) : usual;
    }

    List<String> jvmOptions(String system) {
        return Stream.concat(jvmOptions.stream(), systemJvmOptions.getOrDefault(system, List.of()).stream())
                .toList();
    }

    private static String withoutFiles(List<String> arguments) {
        StringBuilder line = new StringBuilder("bin/bench");
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (Set.of("--json", "--chart", "--page").contains(word) && rest.hasNext()) {
                rest.next();
            } else {
                line.append(' ').append(word);
            }
        }
        return line.toString();
    }

    private static String value(String option, Iterator<String> rest) {
        check(rest.hasNext(), option + " needs a value.");
        return rest.next();
    }

    private static int count(String option, String text) {
        int count = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        check(
                count >= 1 && count <= MAX_COUNT,
                option + " takes a number from 1 to " + MAX_COUNT + ", not " + text + ".");
        return count;
    }

    private static Duration seconds(String option, String text) {
        check(
                text.matches("[0-9]+(\\.[0-9]+)?") && Double.parseDouble(text) <= MAX_SECONDS,
                option + " takes seconds from 0 to " + MAX_SECONDS + ", such as 2.5, not " + text + ".");
        return Duration.ofNanos((long) (Double.parseDouble(text) * 1e9));
    }

    /** Checked now, so that minutes of measuring do not end in a refusal. */
    private static Path writable(String option, String name) {
        Path file = Path.of(name).toAbsolutePath();
        check(!Files.isDirectory(file), option + " needs a file, and " + file + " is a folder.");
        Path folder = file.resolveSibling(".");
        check(
                Files.isDirectory(folder) && Files.isWritable(Files.exists(file) ? file : folder),
                option + " cannot write " + file + ": its folder is missing, or writing is not permitted.");
        return file;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
