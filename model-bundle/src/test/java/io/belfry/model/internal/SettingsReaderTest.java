package io.belfry.model.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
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
    @ValueSource(strings = {"\u00EF\u00BB\u00BFsize", "\uFEFFsize", "s\0i\0z\0e\0"})
    void aFileInAnotherEncodingIsRefusedAsSuch(String key) {
        assertThatIllegalArgumentException()
                .isThrownBy(new SettingsReader(Map.of(key, "5"))::finish)
                .withMessageContaining("Save it as UTF-8");
    }

    @Test
    void aRefusalCanForgeNoLineAndMoveNoCursor() {
        assertThat(SettingsFile.refusal("io.belfry", new IllegalArgumentException("a\nb\033[2Jc")))
                .isEqualTo("The settings of io.belfry were refused, and none of them applied: a b [2Jc");
    }
}
