package io.belfry.model.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsReaderTest {
    @Test
    void aValueThatKarafCouldNotReadIsNotTakenForTheDefault() {
        var in = new SettingsReader(Collections.singletonMap("size", null));
        in.number("size", 5, 1, 9);

        assertThatIllegalArgumentException().isThrownBy(in::finish).withMessageContaining("size has no value");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name = données à 東 🔔\nsize = 5",
                "\uFEFFname = données à 東 🔔\r\nsize = 5\r\n",
                "\uFEFF# Our settings: the first\nname = données à 東 🔔\nsize = 5",
                "\uFEFF #size = 7\nname = données à 東 🔔\nsize = 5",
                "\uFEFF\nname = donn\\u00e9es à 東 🔔\nsize = 5"
            })
    void aFileInUtf8IsReadAsItWasWritten(String file) throws IOException {
        var in = new SettingsReader(asLatin1(file, UTF_8));

        assertThat(in.read("name", "", text -> text)).isEqualTo("données à 東 🔔");
        assertThat(in.number("size", 1, 1, 9)).isEqualTo(5);
        in.finish();
    }

    @Test
    void aPastedNoBreakSpaceIsNoPartOfAName() throws IOException {
        assertThat(SettingsFile.read(asLatin1("names\u00A0 =\u00A0a,\u00A0b\u00A0c\u00A0", UTF_8)))
                .isEqualTo(Map.of("names", "a,b\u00A0c"));
    }

    @Test
    void aFileInLatin1IsToo() throws IOException {
        assertThat(SettingsFile.read(asLatin1("name = données à Zürich", ISO_8859_1)))
                .isEqualTo(Map.of("name", "données à Zürich"));
    }

    @Test
    void aFileThatKarafHasMisreadForGoodIsRefusedAsSuch() throws IOException {
        assertThat(List.of(
                        asLatin1("size = 5", UTF_16),
                        asLatin1("\uFEFF size = 5", UTF_8),
                        asLatin1("\uFEFF# Ours\nname = \"a\"", UTF_8)))
                .allSatisfy(file -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> new SettingsReader(file))
                        .withMessageContaining("Save it as UTF-8"));
    }

    @Test
    void aFolderThatWasMadeUnderItsMisreadNameStaysInUse(@TempDir Path base) throws IOException {
        assumeTrue(UTF_8.name().equals(System.getProperty("sun.jnu.encoding")));
        assertThat(SettingsReader.path(base, "données")).isEqualTo(base.resolve("données"));

        Path earlier = Files.createDirectory(base.resolve("donnÃ©es"));
        assertThat(SettingsReader.path(base, "données")).isEqualTo(earlier);
    }

    @Test
    void aRefusalCanForgeNoLineAndMoveNoCursor() {
        assertThat(SettingsFile.refusal("io.belfry", new IllegalArgumentException("a\nb\033[2Jc")))
                .isEqualTo("The settings of io.belfry were refused, and none of them applied: a b [2Jc");
    }

    private static Map<String, String> asLatin1(String file, Charset saved) throws IOException {
        Properties properties = new Properties();
        properties.load(new ByteArrayInputStream(file.getBytes(saved)));
        return properties.stringPropertyNames().stream().collect(Collectors.toMap(key -> key, properties::getProperty));
    }
}
