package io.belfry.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.scenarios.LocalFlood;
import io.belfry.bench.scenarios.NamedSystem;
import io.belfry.bench.scenarios.Scenario;
import io.belfry.bench.scenarios.Sidecar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    public static final class Direct implements LocalSystem {
        @Override
        public BenchPublisher start(List<CountingListener> listeners) {
            return event -> listeners.forEach(listener -> listener.hear(event));
        }
    }

    public static final class LosesOneCopy implements LocalSystem {
        @Override
        public BenchPublisher start(List<CountingListener> listeners) {
            return event ->
                    listeners.stream().skip(event.sequence() == 100 ? 1 : 0).forEach(listener -> listener.hear(event));
        }
    }

    @AfterEach
    void noJvmIsLeft() {
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @Test
    void chosenSystemsAreReportedWithTheirRatioAndAsJson(@TempDir Path folder) throws IOException {
        Path json = folder.resolve("the results.json");

        int status = briefly(
                Catalogue.SCENARIOS, "--scenario", "local-8", "--system", "belfry,odl", "--json", json.toString());

        assertThat(status).as(err.toString(UTF_8)).isZero();
        assertThat(out.toString(UTF_8)).containsPattern("local-8 +belfry .* [0-9.]+ x odl\nlocal-8 +odl ");
        assertThat(Files.readString(json).replaceAll("\"value\": [1-9][0-9.]*", "\"value\": N"))
                .isEqualTo("""
                [
                  {"scenario": "local-8", "system": "belfry", "value": N, "unit": "events/s"},
                  {"scenario": "local-8", "system": "odl", "value": N, "unit": "events/s"},
                  {"scenario": "allocation-local-8", "system": "belfry", "value": N, "unit": "bytes/event"},
                  {"scenario": "allocation-local-8", "system": "odl", "value": N, "unit": "bytes/event"}
                ]
                """);
    }

    @Test
    @Tag("ci")
    void aRemoteRunCarriesItsEventsFromOneJvmToAnother() {
        int status = briefly(Catalogue.SCENARIOS, "--scenario", "remote", "--system", "belfry-akka");

        assertThat(status).as(err.toString(UTF_8)).isZero();
        assertThat(out.toString(UTF_8)).containsPattern("remote +belfry-akka +[1-9]");
    }

    @Test
    @Tag("ci")
    void belfrysQueueIsDrainedThroughJavaAndThroughSqs() {
        int status = briefly(Catalogue.SCENARIOS, "--scenario", "fifo,sqs", "--system", "belfry");

        assertThat(status).as(err.toString(UTF_8)).isZero();
        assertThat(out.toString(UTF_8)).containsPattern("fifo +belfry +[1-9]").containsPattern("sqs +belfry +[1-9]");
    }

    @Test
    void aLostEventFailsTheRunAndNoFigureIsReported() {
        int status = briefly(List.of(new LocalFlood(2, List.of(new NamedSystem<>("lossy", LosesOneCopy.class)))));

        assertThat(status).isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("local-2.lossy.1", "got event 101 when event 100 was due");
        assertThat(out.toString(UTF_8)).isEmpty();
    }

    @Test
    void everyOtherRoundGoesBackwards() {
        var pair =
                new LocalFlood(1, List.of(new NamedSystem<>("a", Direct.class), new NamedSystem<>("b", Direct.class)));

        briefly(List.of(pair), "--rounds", "2");

        assertThat(err.toString(UTF_8)
                        .lines()
                        .filter(line -> line.startsWith("Round"))
                        .map(line -> line.split(" +", -1)[5]))
                .containsExactly("a", "b", "b", "a");
    }

    @Test
    void anOptionOfOneSystemReachesNoOther() {
        var pair =
                new LocalFlood(1, List.of(new NamedSystem<>("a", Direct.class), new NamedSystem<>("b", Direct.class)));

        assertThat(briefly(List.of(pair), "--jvm-option-of", "b", "-XX:+No{jvm}"))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("Unrecognized VM option 'Nolocal-1.b.1.node'");
    }

    @Test
    void aSystemThatCannotRunHereIsSkippedAloud() {
        var absent = new Sidecar(List.of("no-such-program"), Optional.of("It is not installed."));
        var pair = new LocalFlood(
                1,
                List.of(
                        new NamedSystem<>("a", Direct.class),
                        new NamedSystem<>("b", Direct.class, NamedSystem.Kind.PEER, absent)));

        assertThat(briefly(List.of(pair))).isZero();
        assertThat(out.toString(UTF_8))
                .containsPattern("local-1 +a ")
                .doesNotContainPattern("local-1 +b ")
                .contains("Skipped b: It is not installed.");
    }

    @Test
    @Tag("long")
    void everySystemRunsInEveryScenarioButThoseOfKaraf(@TempDir Path folder) throws IOException {
        Path json = folder.resolve("all.json");
        List<Scenario<?>> scenarios = Catalogue.SCENARIOS.stream()
                .filter(each -> !each.name().equals("idle"))
                .toList();

        assertThat(briefly(scenarios, "--json", json.toString()))
                .as(err.toString(UTF_8))
                .isZero();

        String rows = Files.readString(json);
        scenarios.forEach(scenario -> scenario.namedSystems().stream()
                .filter(namedSystem -> namedSystem.sidecar().obstacle().isEmpty())
                .forEach(namedSystem -> assertThat(rows)
                        .contains("\"" + scenario.name() + "\", \"system\": \"" + namedSystem.name() + "\"")));
    }

    @Test
    void aJvmThatRefusesAnOptionIsQuoted() {
        int status = briefly(Catalogue.SCENARIOS, "--system", "belfry-akka", "--jvm-option", "-XX:+No{jvm}");

        assertThat(status).isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("Unrecognized VM option 'Noremote.belfry-akka.1.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --fast                         | Unknown option: '--fast'
            --json                         | for option '--json'
            --json no/such/folder/f.json   | its folder is missing
            --rounds 0                     | --rounds takes a number from 1
            --samples 0                    | --samples takes a number from 1
            --page pom.xml                 | needs the line <!-- figures -->
            --jvm-option-of belfry         | option '--jvm-option-of'
            --jvm-option-of nobody -Da=b   | There is no system "nobody"
            --measure soon                 | --measure takes seconds
            --scenario local               | Choose from local-1, local-8, remote
            --scenario remote --system odl | Choose from belfry-akka, belfry-akka-keys, akka-pubsub
            """)
    void aWrongCommandLineIsRefusedBeforeAnythingRuns(String arguments, String message) {
        assertThat(briefly(Catalogue.SCENARIOS, arguments.split(" ", -1))).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains(message).doesNotContain("Round");
    }

    private int briefly(List<Scenario<?>> scenarios, String... arguments) {
        List<String> all =
                new ArrayList<>(List.of("--rounds", "1", "--samples", "1", "--warm-up", "0", "--measure", "0.05"));
        all.addAll(List.of(arguments));
        return new Bench(scenarios, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8)).run(all);
    }
}
