package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.SharedNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One of the probe's listeners, and the file in which it writes what it hears. */
record ProbeListener(int node, String id, Path file) {
    static ProbeListener on(int node, String group, String policy) {
        return listen(node, group + " " + quote(policy));
    }

    static ProbeListener blockedOn(int node, String group, String policy) {
        return listen(node, "--blocked " + group + " " + quote(policy));
    }

    static ProbeListener ofKeys(int node, String pattern) {
        return listen(node, "--keys " + quote(pattern) + " g all");
    }

    private static ProbeListener listen(int node, String arguments) {
        Path file = SharedNodes.node(node).folder().resolve("heard-" + UUID.randomUUID());
        return new ProbeListener(
                node,
                SharedNodes.node(node)
                        .exec("probe:listen " + arguments + " " + quote(file))
                        .strip(),
                file);
    }

    static List<Integer> heardBy(ProbeListener... instances) {
        return Stream.of(instances)
                .flatMap(instance -> instance.heard().stream())
                .toList();
    }

    /** The numbers that it has heard, in order. */
    List<Integer> heard() {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.map(Integer::valueOf).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its row of {@code belfry:subscriptions}. */
    JsonNode account() {
        return SharedNodes.node(node)
                .json("belfry:subscriptions --json")
                .valueStream()
                .filter(row -> row.path("id").asText().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** Like {@code containsExactly}, but quick and brief for a million. */
    void assertHeardInOrder(int count) {
        eventually()
                .until(
                        this::account,
                        row -> row.path("delivered").asLong()
                                        + row.path("dropped").asLong()
                                >= count);
        List<Integer> heard = heard();
        assertThat(IntStream.range(0, heard.size())
                        .filter(place -> heard.get(place) != place)
                        .findFirst())
                .as("the first place with a wrong number, in %s", account())
                .isEmpty();
        assertThat(heard.size()).as("events heard, in %s", account()).isEqualTo(count);
    }
}
