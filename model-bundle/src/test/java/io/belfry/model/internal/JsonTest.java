package io.belfry.model.internal;

import static io.belfry.model.internal.Events.json;
import static io.belfry.model.internal.Events.remote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    @Test
    void numbersKeepEveryDigit() {
        String text = "[1.10,1E+400,18446744073709551616,0.00000001,-0.0,0.1234567890123456789012345]";

        assertThat(Json.write(Json.parse(text))).isEqualTo(text);
    }

    @Test
    void anyValueIsOnePrintableLineThatReadsBackAfterUtf8() {
        Random random = new Random(3);
        for (int i = 0; i < 1000; i++) {
            String text = RandomJson.text(random);
            String line = Json.write(List.of(text));

            assertThat(line).doesNotContainPattern("[\\p{Cc}\\p{Zl}]");
            assertThat(Json.parse(new String(line.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8)))
                    .isEqualTo(List.of(text));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                | there is no value
            {a:1}             | line 1, column 2: unexpected character
            {"a":1,"a":2}     | the key "a" appears twice
            {"a":[1           | the text ends inside a value
            {} {}             | column 4: more follows the value
            [NaN]             | non-standard token 'NaN'.
            [1e99999999999]   | exponent is out of range
            """)
    void badTextIsRefusedWithItsPlace(String text, String message) {
        assertThatThrownBy(() -> Json.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void endlessDepthAndDigitsAreRefused() {
        assertThatThrownBy(() -> Json.parse("[".repeat(100_000))).hasMessageContaining("nested deeper");
        assertThatThrownBy(() -> Json.parse("9".repeat(10_001))).hasMessageContaining("more than 10000 digits");
        assertThat(remote(json("t", "{'n':" + "9".repeat(10_000) + "}")).payload())
                .containsEntry("n", BigInteger.TEN.pow(10_000).subtract(BigInteger.ONE));
    }

    @Test
    void whatIsNotJsonIsNotWritten() {
        assertThatThrownBy(() -> Json.write(List.of(Double.NaN)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("NaN");
        assertThatThrownBy(() -> Json.write(Duration.ZERO))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("java.time.Duration");
    }
}
