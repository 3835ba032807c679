package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** No accident with a settings file makes a member a cluster of one, or passes unnoticed. */
@ExtendWith(SharedNodes.class)
@Tag("ci")
class SettingsIT {
    private static final String PUBLISH = "belfry:publish --guarantee at-least-once settings.probe '{}'";

    @Test
    void aMemberWhoseSettingsAreEmptiedStaysInItsClusterAndAfterARestartConfirmsNothing() throws IOException {
        Path file = node(2).folder().resolve("etc/io.belfry.cfg");
        String sound = Files.readString(file);
        try {
            replace(file, "");
            eventually()
                    .untilAsserted(() ->
                            assertThat(node(2).exec("belfry:members")).contains("They lack member.name and members"));
            Providers.awaitAllOn(SharedNodes.PROVIDER);

            node(2).stop();
            SharedNodes.boot(2);
            eventually()
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(node(2).exec("belfry:members")).contains("They lack"));

            assertThatThrownBy(() -> node(2).exec(PUBLISH)).hasMessageContaining("settings were refused");
            assertThatThrownBy(() -> node(2).exec("belfry:data-put config /private 1"))
                    .hasMessageContaining("data broker is not running");
        } finally {
            replace(file, sound);
        }

        eventually().ignoreExceptions().untilAsserted(() -> node(2).exec(PUBLISH));
        Providers.awaitAllOn(SharedNodes.PROVIDER);
        assertThat(SharedNodes.takeErrors()).allMatch(error -> error.contains("were refused"));
    }

    @Test
    void aProviderThatIsInstalledWithoutSettingsCutsNoMemberOff() {
        node(3).exec("config:delete io.belfry.amqp; feature:install belfry-amqp");
        try {
            node(3).exec(PUBLISH);

            assertThat(node(3).json("belfry:members --json").findValuesAsText("provider"))
                    .containsExactly(SharedNodes.PROVIDER);
        } finally {
            node(3).exec("feature:uninstall belfry-amqp");
        }
    }

    @Test
    void healthNamesARefusedFileOfAConnectorUntilItIsMended() throws IOException {
        Path file = node(1).folder().resolve("etc/io.belfry.http.cfg");
        String sound = Files.readString(file);
        try {
            replace(file, sound + "key.other.rights = everything\n");

            eventually()
                    .untilAsserted(() -> assertThatThrownBy(() -> node(1).exec("belfry:health"))
                            .hasMessageContaining("The settings of io.belfry.http were refused"));
        } finally {
            replace(file, sound);
        }

        eventually().ignoreExceptions().untilAsserted(() -> node(1).exec("belfry:health"));
        assertThat(SharedNodes.takeErrors()).allMatch(error -> error.contains("were refused"));
    }

    @Test
    void healthAnswersWhileTheBrokerIsStopped() {
        node(3).exec("bundle:stop io.belfry.impl");
        try {
            assertThatThrownBy(() -> node(3).exec("belfry:health")).hasMessageContaining("broker is not running");
        } finally {
            node(3).exec("bundle:start io.belfry.impl");
        }

        eventually().ignoreExceptions().untilAsserted(() -> node(3).exec("belfry:health"));
    }

    private static void replace(Path file, String text) throws IOException {
        Files.move(Files.writeString(file.resolveSibling("draft"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }
}
