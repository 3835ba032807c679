package io.belfry.shell.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.model.internal.Json;
import io.belfry.model.internal.Text;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OutputTest {
    private static final String HOSTILE = "a\033[2J\u009b31m\r\n\t\u007f\u202e\u2028z";

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream stream = new PrintStream(printed, true, StandardCharsets.UTF_8);
    private final AtomicLong nanos = new AtomicLong();

    @Test
    void jsonHoldsNothingThatDrivesATerminalAndKeepsItsMeaning() {
        String line = Text.json(Map.of(HOSTILE, HOSTILE));

        assertThat(line).matches("[ -~]+");
        assertThat(Json.parse(line)).isEqualTo(Map.of(HOSTILE, HOSTILE));
    }

    @Test
    void aCellCannotForgeARowOrAColumn() {
        new TextTable<>(List.of("a\nb\tc"), false)
                .text("Group", group -> group)
                .figure("Count", group -> 48_112)
                .print(stream);

        assertThat(printed().lines()).containsExactly("a\\" + "u000ab\\" + "u0009c\t48112");
    }

    @Test
    void aShortJobShowsNoProgress() {
        try (ProgressPrinter progress = new ProgressPrinter(stream, true, nanos::get)) {
            progress.report("Checking", 1, 1, 2);
        }

        assertThat(printed()).isEmpty();
    }

    @Test
    void aScriptGetsProgressAsAWholeLineEveryFiveSeconds() {
        try (ProgressPrinter progress = new ProgressPrinter(stream, false, nanos::get)) {
            for (int second = 1; second <= 10; second++) {
                nanos.set(TimeUnit.SECONDS.toNanos(second));
                progress.report("Publishing", second * 1000L, second, 10);
            }
        }

        assertThat(printed().lines())
                .containsExactly("Publishing: 50%, 5,000 events", "Publishing: 100%, 10,000 events");
    }

    @Test
    void aTerminalsProgressLineIsErasedAtTheEnd() {
        try (ProgressPrinter progress = new ProgressPrinter(stream, true, nanos::get)) {
            nanos.set(TimeUnit.SECONDS.toNanos(1));
            progress.report("Checking", 7, 1, 4);
        }

        assertThat(printed()).isEqualTo("\r\033[KChecking: 25%, 7 events\r\033[K");
    }

    private String printed() {
        return printed.toString(StandardCharsets.UTF_8);
    }
}
