package io.belfry.testkit.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Notification;
import io.belfry.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Holds the public packages to those of the last release. CONTRIBUTING.md says how a release moves the baseline. */
class BaselineTest {
    private static final String HEADER = "# The public packages at the last release. BaselineTest writes this file.\n";

    @Test
    void theApiBreaksNothingOfItsBaseline() throws Exception {
        check(Signatures.of(locationOf(Notification.class), "io.belfry.*"), Path.of("../api-bundle/api.baseline"));
    }

    /** The testkit is no bundle, so its package has Belfry's own version. */
    @Test
    void theTestkitBreaksNothingOfItsBaseline() throws Exception {
        String version = System.getProperty("belfry.version").replaceFirst("-.*", "");

        check(
                Signatures.of(locationOf(TestCluster.class), "io.belfry.testkit;version=" + version),
                Path.of("api.baseline"));
    }

    private static void check(Signatures present, Path file) throws Exception {
        boolean moving = Boolean.getBoolean("belfry.moveBaseline");
        if (!moving || Files.exists(file)) {
            var changes = new Changes(Signatures.parse(Files.readString(file)), present);
            assertThat(changes.breaks())
                    .as("Changes that break code written against %s", file)
                    .isEmpty();
            if (moving) {
                assertThat(changes.grownWithoutANewVersion())
                        .as("Packages that have grown, and need a new minor version")
                        .isEmpty();
            }
        }
        if (moving) {
            Files.writeString(file, HEADER + present.text());
        }
    }

    private static Path locationOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
