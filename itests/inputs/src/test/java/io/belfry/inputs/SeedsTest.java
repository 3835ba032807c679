package io.belfry.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Keeps the fuzz targets working. {@code bin/fuzz} does the fuzzing. */
class SeedsTest {
    @TestFactory
    Stream<DynamicTest> eachTargetAcceptsItsSeedsAndSurvivesThemCutShort() {
        return Fuzzing.TARGETS.entrySet().stream()
                .map(named -> dynamicTest(named.getKey(), () -> {
                    FuzzTarget target = named.getValue().get();
                    List<byte[]> seeds = target.seeds();
                    assertThat(seeds).isNotEmpty();
                    for (byte[] seed : seeds) {
                        assertThat(Fuzzing.check(target, seed))
                                .as(named.getKey() + ": " + new String(seed, UTF_8))
                                .isTrue();
                        Fuzzing.check(target, Arrays.copyOf(seed, seed.length * 2 / 3));
                    }
                }));
    }

    @Test
    void aParserThatBelievesALengthIsCaught() {
        FuzzTarget credulous = new FuzzTarget() {
            @Override
            public List<byte[]> seeds() {
                return List.of();
            }

            @Override
            public boolean accepts(byte[] input) {
                return Pieces.checksum(new byte[ByteBuffer.wrap(input).getInt()]) != 0;
            }
        };

        assertThatThrownBy(() -> Fuzzing.check(credulous, new byte[] {0, 0x40, 0, 0}))
                .hasMessageContaining("4 bytes of input allocated");
    }
}
