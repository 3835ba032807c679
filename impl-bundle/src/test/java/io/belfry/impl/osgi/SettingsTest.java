package io.belfry.impl.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.belfry.impl.settings.Settings;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        queue.capacity   | 0                          | queue.capacity is "0", but it must be a whole number from 1
        queue.capacity   | 16k                        | it must be a whole number
        event.max.bytes  | 99999999999999999999       | it must be a whole number from 1024 to 33554432
        insecure.network | yes                        | it must be true or false
        member.name      | node 1                     | it must be 1 to 64 of letters
        cluster.name     | ''                         | it must be 1 to 64 of letters
        members          | 127.0.0.1:2550             | is not of the form name=host:port
        members          | a=host:70000               | the port of a must be from 1
        members          | a=host:2550, a=host:2560   | it lists the name a twice
        members          | a=host:2550, b=HOST:2550   | it lists the address HOST:2550 twice
        queue.capacty    | 5                          | There is no setting "queue.capacty"
        """)
    void aWrongSettingIsNamedWithItsCause(String key, String value, String message) {
        assertThatThrownBy(() -> Settings.parse(Map.of(key, value))).hasMessageContaining(message);
    }

    @Test
    void oneMessageNamesEveryWrongSetting() {
        assertThatThrownBy(() -> Settings.parse(Map.of("listener.attempts", -1, "members", "x", "colour", "red")))
                .hasMessageContainingAll("listener.attempts is", "members is", "no setting \"colour\"");
    }

    @Test
    void aMemberListIsReadHoweverItIsSpacedOrTyped() {
        Stream<Object> spellings = Stream.of(
                "a=127.0.0.1:2550,b=[::1]:2560",
                " a = 127.0.0.1:2550 ,\r\n\tb=[::1]:2560, ",
                List.of("a=127.0.0.1:2550", "b=[::1]:2560"),
                new String[] {"a=127.0.0.1:2550", "b=[::1]:2560"});

        assertThat(spellings)
                .allSatisfy(spelling -> assertThat(
                                Settings.parse(Map.of("members", spelling)).members())
                        .map(member -> member.name() + " " + member.host() + " " + member.port())
                        .containsExactly("a 127.0.0.1 2550", "b ::1 2560"));
    }

    @Test
    void theMetatypeAndTheManualListEverySettingWithItsDefault() throws IOException {
        Map<String, String> described = new TreeMap<>();
        for (Method attribute : SettingsDefinition.class.getDeclaredMethods()) {
            described.put(
                    attribute.getName().replace('_', '.'),
                    attribute.getDefaultValue().toString());
        }
        Map<String, String> documented = Pattern.compile("(?m)^\\| `([a-z.]+)` \\| `?([^|`]*)`? \\|")
                .matcher(Files.readString(Path.of("../docs/reference/settings.md"))
                        .split("## The broker|## Storage", -1)[1])
                .results()
                .collect(Collectors.toMap(
                        row -> row.group(1), row -> row.group(2).replace("none", "")));
        String refusal = catchThrowable(() -> Settings.parse(Map.of("x", 1))).getMessage();

        assertThat(Settings.parse(described)).isEqualTo(Settings.DEFAULTS);
        assertThat(refusal.replaceAll(".*the settings are |\\.$", "").split(", "))
                .containsExactlyInAnyOrderElementsOf(described.keySet());
        assertThat(documented).isEqualTo(described);
    }
}
