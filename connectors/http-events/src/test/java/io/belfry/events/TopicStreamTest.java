package io.belfry.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TopicStreamTest extends EventsFixture {
    private static final String STREAM = "/belfry/topics/usage/stream";

    /** As a browser reads it. */
    private record Sent(String name, String id, String data) {}

    @BeforeEach
    void createTopic() {
        topics = cluster.node(1).topics();
        cluster.await(topics.create("usage", Map.of(TopicAttributes.REPLAY_PERIOD, "600")));
    }

    @Test
    void itReplaysFromATimeSaysWhenThatIsCompleteAndGoesOnWithoutLeasing() throws IOException {
        Instant start = pushAt("old", "kept\n\nid: forged\r\nevent: x");
        Connection stream = open("?start-time=" + start.atOffset(ZoneOffset.ofHours(1)));

        assertThat(next(stream).name()).isEqualTo("subscribed");
        assertThat(next(stream))
                .extracting(Sent::name, Sent::data)
                .containsExactly("message", "kept\n\nid: forged\nevent: x");
        Sent complete = next(stream);
        assertThat(complete.name()).isEqualTo("replay-complete");
        assertThat(complete.data()).contains("ietf-restconf:notification", "replayComplete");
        push("new");
        assertThat(next(stream).data()).isEqualTo("new");
        assertThat(cluster.await(topics.meta("usage")).visible()).isEqualTo(3);
    }

    @Test
    void lastEventIdGoesOnWithNoGapAndNoRepeatAlsoFromBeforeTheFirstEntry() throws IOException {
        push("before");
        String opened = next(open("")).id();
        push("a");
        push("b");

        Connection resumed = open("?start-time=2001-01-01T00:00:00Z", "Last-Event-ID: " + opened);
        next(resumed);
        Sent first = next(resumed);
        Connection again = open("", "Last-Event-ID: " + first.id());
        next(again);

        assertThat(List.of(first.data(), next(again).data())).containsExactly("a", "b");
    }

    @Test
    void itEndsAtItsStopTimeAndABrowserIsToldNotToComeAgain() throws IOException {
        Instant later = pushAt("inside", "outside");
        Connection stream = open("?start-time=2001-01-01T00:00:00Z&stop-time=" + later.minusMillis(1));

        List<Sent> sent = List.of(next(stream), next(stream), next(stream), next(stream));

        assertThat(sent)
                .map(Sent::name)
                .containsExactly("subscribed", "message", "replay-complete", "notification-complete");
        assertThatThrownBy(stream::line).hasMessageContaining("ended properly");
        assertThat(connect("GET", STREAM, "Last-Event-ID: " + sent.get(3).id()).status())
                .isEqualTo(204);
    }

    @Test
    void aReaderIsToldWhenWhatItAsksForHasGone() throws IOException {
        String opened = next(open("")).id();
        push("lost");
        cluster.await(topics.update("usage", Map.of(TopicAttributes.REPLAY_PERIOD, "0")));
        cluster.await(topics.purge("usage"));
        push("kept");

        for (Connection stream :
                List.of(open("", "Last-Event-ID: " + opened), open("?start-time=2001-01-01T00:00:00Z"))) {
            assertThat(List.of(
                            next(stream).name(),
                            next(stream).name(),
                            next(stream).data()))
                    .containsExactly("subscribed", "missed", "kept");
        }
    }

    @Test
    void aStalledReaderHoldsOnePageAndMissesNothing() throws IOException {
        Connection stalled = open("");
        next(stalled);
        List<String> bodies =
                IntStream.range(0, 40).mapToObj(n -> n + "x".repeat(100_000)).toList();
        bodies.forEach(this::push);

        assertThat(cluster.node(1).view().memory().used()).isLessThan(1 << 20);
        for (String body : bodies) {
            assertThat(next(stalled).data()).isEqualTo(body);
        }
        cluster.await(topics.delete("usage"));
        assertThat(next(stalled).name()).isEqualTo("closed");
    }

    @Test
    void eachMistakeHasItsStatus() throws IOException {
        for (String query : List.of(
                "start-time=yesterday",
                "start-time=2999-01-01T00:00:00Z",
                "stop-time=2001-01-01T00:00:00Z",
                "start-time=2002-01-01T00:00:00Z&stop-time=2001-01-01T00:00:00Z",
                "from=start")) {
            assertThat(send(request("GET", STREAM + "?" + query)).status())
                    .as(query)
                    .isEqualTo(400);
        }
        assertThat(send(request("GET", STREAM).header("Last-Event-ID", "7")).status())
                .isEqualTo(400);
        assertThat(send(bare("GET", STREAM, BodyPublishers.noBody())).status()).isEqualTo(401);
        assertThat(send(request("GET", STREAM).setHeader("Authorization", VIEWER))
                        .status())
                .isEqualTo(403);
        assertThat(send(request("GET", STREAM.replace("usage", "absent"))).status())
                .isEqualTo(404);
        assertThat(connect("GET", "/belfry/topics/usage").status()).isEqualTo(404);
        set(Map.of("streams.max", 1));
        open("");
        assertThat(send(request("GET", STREAM)).error()).contains("streams.max");
        topics = null;
        assertThat(send(request("GET", STREAM)).status()).isEqualTo(503);
    }

    private void push(String body) {
        cluster.await(topics.push("usage", Message.of(body)));
    }

    /** Returns when the second was pushed, which is after the first. */
    private Instant pushAt(String first, String second) {
        push(first);
        Instant between = Instant.now().plusMillis(1);
        cluster.await("the next millisecond", () -> Instant.now().isAfter(between));
        push(second);
        return cluster.await(topics.peek("usage", 2)).get(1).pushed();
    }

    private Connection open(String query, String... headers) throws IOException {
        Connection stream = connect("GET", STREAM + query, headers);
        assertThat(stream.status()).isEqualTo(200);
        return stream;
    }

    private static Sent next(Connection stream) throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String line = stream.line(); !line.isEmpty(); line = stream.line()) {
            String[] parts = line.split(": ?", 2);
            fields.merge(parts[0], parts[1], (one, other) -> one + "\n" + other);
        }
        return new Sent(fields.getOrDefault("event", "message"), fields.get("id"), fields.get("data"));
    }
}
