package io.belfry.cluster;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartProgressTest {
    @Test
    void aNewLineOrObstacleIsProgressAndOneThatOnlyRepeatsIsNot(@TempDir Path folder) throws IOException {
        Path log = folder.resolve("karaf.log");
        var progress = new StartProgress(List.of(log));
        assertThat(progress.hasAdvanced("no answer on port 25506")).isTrue();
        assertThat(progress.hasAdvanced("no answer on port 25506")).isFalse();

        Files.writeString(log, "08:00:01 | WARN | pool-9 | Attempt 1 of link 3f2a failed\n");
        assertThat(progress.hasAdvanced("no answer on port 25506")).isTrue();
        Files.writeString(
                log, "08:00:11 | WARN | pool-10| Attempt 2 of link c41b failed\n08:00:12 | INFO | Start", APPEND);
        assertThat(progress.hasAdvanced("no answer on port 25506")).isFalse();
        Files.writeString(log, "ing bundle io.belfry.impl\n", APPEND);
        assertThat(progress.hasAdvanced("no answer on port 25506")).isTrue();

        Files.writeString(log, "Rolled over\n");
        assertThat(progress.hasAdvanced("no answer on port 25506")).isTrue();
        assertThat(progress.hasAdvanced("The shard is not ready")).isTrue();
    }
}
