package io.belfry.node.trees;

import static io.belfry.node.trees.Samples.eventOf;
import static io.belfry.node.trees.Samples.interest;
import static io.belfry.node.trees.Samples.path;
import static io.belfry.node.trees.Samples.pointers;
import static io.belfry.node.trees.Samples.step;
import static io.belfry.node.trees.Samples.treesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.data.DataChangeScope;
import io.belfry.model.internal.Json;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.node.Write;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A table of trees, writes, listeners and whole events. {@code -Dbelfry.scopeCases=FILE} runs another such table. */
class ScopeCasesTest {
    static Stream<String> cases() throws IOException {
        return Files.readAllLines(Path.of(System.getProperty("belfry.scopeCases", "src/test/resources/scopes.jsonl")))
                .stream();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theEventIsAsTheTableSays(String line) {
        Map<?, ?> row = (Map<?, ?>) Json.parse(line);
        List<TreeCommand.Step> steps = ((List<?>) row.get("writes"))
                .stream()
                        .map(write -> (Map<?, ?>) write)
                        .map(write -> step(
                                Write.Kind.valueOf(upper(write.get("op"))),
                                path((String) write.get("path")),
                                write.get("value")))
                        .toList();

        ChangeEvent event = eventOf(
                TreeChange.of(treesOf(row.get("before")), steps),
                interest((String) row.get("watch"), DataChangeScope.valueOf(upper(row.get("scope")))));

        if (row.get("event") instanceof Map<?, ?> expected) {
            assertThat(pointers(event.created().keySet()))
                    .containsExactlyInAnyOrderElementsOf(strings(expected.get("created")));
            assertThat(pointers(event.updated().keySet()))
                    .containsExactlyInAnyOrderElementsOf(strings(expected.get("updated")));
            assertThat(pointers(event.removed())).containsExactlyInAnyOrderElementsOf(strings(expected.get("removed")));
        } else {
            assertThat(event).isNull();
        }
    }

    private static String upper(Object word) {
        return ((String) word).toUpperCase(Locale.ROOT);
    }

    private static List<String> strings(Object list) {
        return ((List<?>) list).stream().map(String.class::cast).toList();
    }
}
