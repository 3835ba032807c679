package io.belfry.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.cluster.Provider;
import io.belfry.faults.report.Gauge;
import io.belfry.faults.rig.PlantedBug;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

class FaultsToolTest {
    private static final Path CHECKOUT = Path.of("../..");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --seed x                  | --seed must be a number
        --seed 1 --seeds 1-2      | not both
        --seeds 20                | a range such as 1-20
        --seeds 5-2               | The last of --seeds must be a number from 5
        --minutes 0               | --minutes must be a number above 0
        --minutes                 | for option '--minutes'
        --provider amqp           | Use akka, pekko or hazelcast
        --faults freeze,flood     | --faults has no "flood". Use all, or some of kill-one,
        --soak --planted all      | only one of
        now                       | index 0: 'now'
        """)
    void aWrongCommandLineIsRefusedWithItsCause(String line, String cause) {
        var printed = new ByteArrayOutputStream();
        var out = new PrintStream(printed, true, UTF_8);

        assertThat(FaultsTool.run(CHECKOUT, List.of(line.split(" ")), out, out)).isEqualTo(2);
        assertThat(printed.toString(UTF_8)).contains(cause);
    }

    @Test
    void seedsTakeTurnsAmongTheProvidersUnlessOneIsNamed() {
        FaultsOptions options = CommandLine.populateCommand(new FaultsOptions(), "--seeds", "3-5", "--minutes=0.5");

        assertThat(options.seconds()).isEqualTo(30);
        assertThat(options.seeds())
                .map(options::providerOf)
                .containsExactly(Provider.AKKA, Provider.HAZELCAST, Provider.AKKA);
        assertThat(CommandLine.populateCommand(new FaultsOptions(), "--provider", "akka")
                        .providerOf(4))
                .isEqualTo(Provider.AKKA);
    }

    @ParameterizedTest
    @EnumSource
    void eachPlantedBugStillFindsItsPlaceInTheSource(PlantedBug plant) throws IOException {
        assertThat(plant.source(CHECKOUT)).contains("package io.belfry.");
        assertThat(plant.isLeak() || !FaultsOptions.faults(plant.faults()).isEmpty())
                .isTrue();
    }

    @Test
    void warmingUpAndASpikeAreFlatButOneLoaderForEachSampleIsNot() {
        List<Long> settling = LongStream.range(0, 25)
                .mapToObj(i -> i == 24 ? 900 : 100 + 5 * Math.min(i, 7))
                .toList();
        List<Long> leaking = LongStream.range(100, 125).boxed().toList();

        assertThat(Gauge.LOADERS.isFlat(settling)).isTrue();
        assertThat(Gauge.LOADERS.isFlat(leaking)).isFalse();
    }
}
