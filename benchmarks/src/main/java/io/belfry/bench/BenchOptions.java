package io.belfry.bench;

import io.belfry.bench.report.FiguresPage;
import io.belfry.bench.scenarios.Effort;
import io.belfry.bench.scenarios.RunLength;
import io.belfry.bench.scenarios.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        description = "Measures Belfry beside its peers. See docs/performance.md.")
final class BenchOptions {
    private static final int MAX_COUNT = 1_000;
    private static final int MAX_SECONDS = 3_600;

    @Option(
            names = "--quick",
            description = "Fewer and shorter runs, and none of how cost grows: under fifteen minutes")
    boolean quick;

    @Option(names = "--all", description = "With --quick, also how cost grows")
    boolean all;

    @Option(names = "--json", paramLabel = "FILE", description = "Also write the medians to FILE")
    Optional<Path> json = Optional.empty();

    @Option(names = "--chart", paramLabel = "FILE", description = "Also draw them in FILE, an SVG")
    Optional<Path> chart = Optional.empty();

    @Option(
            names = "--page",
            paramLabel = "FILE",
            description = "Also replace the table and chart of a page, such as docs/performance.md")
    Optional<Path> page = Optional.empty();

    @Option(names = "--scenario", paramLabel = "NAME", split = ",", description = "Only these scenarios")
    List<String> scenarios = new ArrayList<>();

    @Option(names = "--system", paramLabel = "NAME", split = ",", description = "Only these systems")
    List<String> systems = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Launches of each system")
    Optional<String> givenRounds = Optional.empty();

    @Option(names = "--samples", paramLabel = "N", description = "Samples in each launch")
    String givenSamples = "3";

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Warm-up of each launch")
    Optional<String> givenWarmUp = Optional.empty();

    @Option(names = "--measure", paramLabel = "SECONDS", description = "The samples of each launch together")
    Optional<String> givenMeasure = Optional.empty();

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "For every measured JVM. {jvm} becomes the JVM's name")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--jvm-option-of",
            paramLabel = "SYSTEM OPTION",
            hideParamSyntax = true,
            arity = "2",
            description = "The same, for one system's JVMs")
    List<String> systemsAndJvmOptions = new ArrayList<>();

    @Option(names = "--verbose", description = "Show what the measured JVMs print")
    boolean verbose;

    @Option(names = "--help", usageHelp = true, description = "Show this")
    boolean help;

    /** What shapes the figures, without the files that get them. */
    String commandLine = "";

    /** Throws an {@link IllegalArgumentException} that says what is wrong. */
    static BenchOptions parse(List<String> arguments) {
        BenchOptions options = new BenchOptions();
        try {
            new CommandLine(options)
                    .setExpandAtFiles(false)
                    .setOverwrittenOptionsAllowed(true)
                    .parseArgs(arguments.toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw new IllegalArgumentException(e.getMessage() + ".", e);
        }
        options.commandLine = withoutFiles(arguments);
        options.json.ifPresent(file -> writable("--json", file));
        options.chart.ifPresent(file -> writable("--chart", file));
        options.page.ifPresent(file -> FiguresPage.at(writable("--page", file)));
        var unused = List.of(options.samples(), options.pace(Effort.LOCAL));
        return options;
    }

    int samples() {
        return count("--samples", givenSamples);
    }

    Map<String, List<String>> systemJvmOptions() {
        return IntStream.iterate(0, i -> i < systemsAndJvmOptions.size(), i -> i + 2)
                .boxed()
                .collect(Collectors.groupingBy(
                        systemsAndJvmOptions::get,
                        Collectors.mapping(i -> systemsAndJvmOptions.get(i + 1), Collectors.toList())));
    }

    boolean offers(Scenario<?> scenario) {
        return !quick || all || scenario.isQuick() || !scenarios.isEmpty();
    }

    List<String> jvmOptions(String system) {
        return Stream.concat(jvmOptions.stream(), systemJvmOptions().getOrDefault(system, List.of()).stream())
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

    RunLength pace(Effort effort) {
        RunLength usual = effort.pace(quick);
        return new RunLength(
                givenRounds.map(text -> count("--rounds", text)).orElse(usual.rounds()),
                givenWarmUp.map(text -> seconds("--warm-up", text)).orElse(usual.warmUp()),
                givenMeasure.map(text -> seconds("--measure", text)).orElse(usual.measure()));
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
    private static Path writable(String option, Path name) {
        Path file = name.toAbsolutePath();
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
