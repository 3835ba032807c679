package io.belfry.node.trees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.data.DataPath;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathsTest {
    @Test
    void aPathIsAJsonPointerWithASlashForTheRoot() {
        assertThat(DataPath.parse("/a~1b/~01/é 東"))
                .isEqualTo(DataPath.of("a/b", "~1", "é 東"))
                .hasToString("/a~1b/~01/é 東");
        assertThat(DataPath.parse("/").steps()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', does not start with /",
        "a/b, does not start with /",
        "/a//b, empty step",
        "/a/, empty step",
        "/a~2, bare ~",
        "/a~, bare ~"
    })
    void aMalformedPathIsNamed(String pointer, String cause) {
        assertThatThrownBy(() -> DataPath.parse(pointer)).hasMessageContainingAll("\"" + pointer + "\"", cause);
    }

    @Test
    void aPathHasAtMost64Steps() {
        assertThat(DataPath.parse("/a".repeat(64)).steps()).hasSize(64);
        assertThatThrownBy(() -> DataPath.parse("/a".repeat(65))).hasMessageContaining("deeper than the limit of 64");
    }
}
