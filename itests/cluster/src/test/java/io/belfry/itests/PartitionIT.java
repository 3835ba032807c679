package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three hosts, each with one node, set up as docs/how-to/install.md says. */
@Tag("long")
class PartitionIT {
    @AutoClose
    private final NamespaceHosts hosts = new NamespaceHosts();

    @ParameterizedTest
    @ValueSource(strings = {"akka", "hazelcast"})
    void bothSidesOfAPartitionGoOnAndAreOneClusterAgainWithEverySubscription(String provider) throws IOException {
        hosts.start(provider, "insecure.network = true\nmember.grace.millis = 10000");
        NamespaceHosts.ALL.forEach(host -> hosts.awaitView(host, 3));
        hosts.awaitShard();
        NamespaceHosts.ALL.forEach(this::subscribe);

        for (int alone : List.of(1, 3)) {
            hosts.network.cutOff(alone);
            NamespaceHosts.ALL.forEach(host -> hosts.awaitView(host, host == alone ? 1 : 2));
            eventually()
                    .during(Duration.ofSeconds(20))
                    .until(() ->
                            hosts.json(alone, "belfry:subscriptions --json").size() == 1);
            NamespaceHosts.ALL.forEach(host -> hosts.publish(host, "apart-" + alone));

            hosts.network.reconnect(alone);
            long start = System.nanoTime();
            NamespaceHosts.ALL.forEach(host -> hosts.awaitView(host, 3));
            Duration taken = Duration.ofNanos(System.nanoTime() - start);
            System.out.printf("Whole on %s %d ms after node-%d was cut off.%n", provider, taken.toMillis(), alone);
            NamespaceHosts.ALL.forEach(host -> hosts.publish(host, "whole-" + alone));

            assertThat(taken).isLessThan(HealingIT.WHOLE_AGAIN);
            for (int host : NamespaceHosts.ALL) {
                List<String> heard = Files.readAllLines(out(host));
                assertThat(heard)
                        .filteredOn(line -> line.contains("apart-" + alone))
                        .hasSize(host == alone ? 1 : 2);
                assertThat(heard)
                        .filteredOn(line -> line.contains("whole-" + alone))
                        .hasSize(3);
            }
        }
    }

    private void subscribe(int host) {
        hosts.exec(host, "belfry:subscribe --group g --policy all --out '" + out(host) + "' step");
    }

    private Path out(int host) {
        return hosts.folder().resolve("heard-" + host);
    }
}
