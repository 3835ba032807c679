package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedNodes.class)
@Tag("every-provider")
class YangEventsIT {
    private static final JsonMapper EXACT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    @Test
    void rfc8040NotificationsArriveUnchangedOnBothOtherNodes(@TempDir Path folder) throws IOException {
        Path sample = SharedNodes.CHECKOUT.resolve("itests/cluster/src/test/resources/rfc8040-events.jsonl");
        for (int node : List.of(2, 3)) {
            node(node)
                    .exec("belfry:subscribe --group console-yang --policy all --out "
                            + quote(folder.resolve("heard-" + node)) + " '*'");
        }

        node(1).exec("belfry:publish --file " + quote(sample));
        SharedNodes.settle();

        List<String> sent = read(sample).stream()
                .map(event -> event.get("ietf-restconf:notification").toString())
                .toList();
        assertThat(sent).hasSize(7);
        for (int node : List.of(2, 3)) {
            assertThat(read(folder.resolve("heard-" + node)))
                    .map(YangEventsIT::asNotification)
                    .isEqualTo(sent);
        }
    }

    private static String asNotification(JsonNode heard) {
        ObjectNode notification = EXACT.createObjectNode();
        notification.set("eventTime", heard.at("/metadata/timestamp"));
        notification.set(heard.get("event_type").asText(), heard.get("payload"));
        return notification.toString();
    }

    private static List<JsonNode> read(Path file) throws IOException {
        return EXACT.readerFor(JsonNode.class)
                .<JsonNode>readValues(file.toFile())
                .readAll();
    }
}
