package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.model.internal.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostTest extends EventsFixture {
    private static final String RELIABLY = "?guarantee=at-least-once";

    @Test
    void everyFormOfAFileIsPublishedWithItsFields() {
        var heard = listen();

        Answer answer = post(RELIABLY, """
            {"event_type":"link.down","publisher_id":"topo","context":{"tenant":"blå"},"payload":{"port":3}}
            {"ietf-restconf:notification":{
              "eventTime":"2026-03-02T09:00:00Z",
              "example:link-up":{"port":4}}}
            """);

        assertThat(Json.write(answer.json())).isEqualTo("""
            {"events":2,"published":2,"unheard":0,"dropped":0,"unreachable":0,"failed":[],"unconfirmed":[]}\
            """);
        assertThat(heard)
                .extracting(Event::eventType, Event::publisherId, Event::context, Event::payload, Event::guarantee)
                .containsExactly(
                        tuple("link.down", "topo", Map.of("tenant", "blå"), Map.of("port", 3), Guarantee.AT_LEAST_ONCE),
                        tuple("example:link-up", "node-1", Map.of(), Map.of("port", 4), Guarantee.AT_LEAST_ONCE));
        assertThat(heard.get(1).metadata()).containsEntry("timestamp", "2026-03-02T09:00:00Z");
    }

    @Test
    void bodiesOfTinyObjectsFitInTheHeapHoweverManyComeAtOnce() {
        cluster.node(1).set("event.max.bytes", 1 << 20);
        String heavy = "{\"a\":[" + "{\"\":0},".repeat(110_000) + "0]}";
        String heavier = "{\"a\":[" + "[[[[0]]]],".repeat(190_000) + "0]}";

        var answers = IntStream.range(0, 8)
                .mapToObj(n -> sendAsync(request("POST", EVENTS + "?type=t", BodyPublishers.ofString(heavy))))
                .toList();

        assertThat(answers).extracting(answer -> answer.join().status()).containsOnly(200);
        assertThat(post("?type=t", heavier).error()).contains("32 MiB of memory", "Nothing was published");
    }

    @Test
    void withATypeEachObjectIsAPayload() {
        var heard = listen();

        post(RELIABLY + "&type=link.down", "[{\"port\":3},{\"event_type\":\"inner\"}]");

        assertThat(heard)
                .extracting(Event::eventType, Event::payload)
                .containsExactly(
                        tuple("link.down", Map.of("port", 3)), tuple("link.down", Map.of("event_type", "inner")));
    }

    @Test
    void thePriorityParameterWinsOverAnEventsOwn() {
        var heard = listen();
        String low = "{\"event_type\":\"t\",\"priority\":\"low\",\"payload\":{}}";

        post(RELIABLY, low);
        post(RELIABLY + "&priority=HIGH", low);

        assertThat(heard).extracting(Event::priority).containsExactly(Priority.LOW, Priority.HIGH);
    }

    @Test
    void aLongBodyOfUnknownLengthInUtf16ArrivesInOrder() {
        var heard = listen();
        byte[] body = numbered(5000).getBytes(StandardCharsets.UTF_16);

        Answer answer =
                send(request("POST", EVENTS, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))));
        cluster.settle();

        assertThat(answer.json()).containsEntry("published", 5000);
        assertThat(heard).map(event -> event.payload().get("n")).isEqualTo(numbers(5000));
        assertThat(heard.get(0).guarantee()).isEqualTo(Guarantee.AT_MOST_ONCE);
    }

    @Test
    void theAnswerSaysWhatNobodyHeardAndWhatAnUnreachableInstanceMissed() {
        cluster.await(application("t").to(event -> {}).spread());
        cluster.partition(2);

        Answer answer = post("", numbered(3) + "{\"event_type\":\"other\",\"payload\":{}}");

        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.json())
                .containsEntry("published", 4)
                .containsEntry("unheard", 1)
                .containsEntry("unreachable", 3);
    }

    @Test
    void anAtLeastOnceEventThatAnUnreachableInstanceMissedIsNotConfirmed() {
        cluster.node(1).set("absence.limit.millis", 1);
        var away = application("t").to(event -> {});
        cluster.await(away.spread());
        cluster.partition(2);

        Answer answer = post(RELIABLY, "{\"event_type\":\"other\",\"payload\":{}}" + numbered(1));

        assertThat(answer.status()).isEqualTo(502);
        assertThat(answer.error()).contains("did not reach " + away.id());
        assertThat(answer.json()).containsEntry("failed", List.of(1));
    }

    @Test
    void aFaultAnywhereInTheBodyIsNamedWithItsLineAndNothingIsPublished() {
        Map.of(
                        "{\"event_type\":\"t\",\"payload\":7}",
                        "\"payload\" must be an object or an array, found",
                        "{\"event_type\":\"t\",\"payload\":{",
                        "column",
                        "{\"event_type\":\"t\",\"payload\":{\"a\":\"" + "x".repeat(70_000) + "\"}}",
                        "65536",
                        "{\"event_type\":\"t\",\"payload\":" + "{\"a\":".repeat(5000),
                        "deep")
                .forEach((last, cause) -> {
                    Answer answer = post("", numbered(50) + last);

                    assertThat(answer.status()).isEqualTo(400);
                    assertThat(answer.error())
                            .startsWith("Body line 51: ")
                            .contains(cause)
                            .endsWith(". Nothing was published.");
                });
        assertThat(post("", "").error()).contains("The body is empty");
        assertThat(send(request("POST", EVENTS).header("Content-Encoding", "gzip"))
                        .status())
                .isEqualTo(415);
        assertThat(count(Counter.PUBLISHED)).isZero();
    }

    @Test
    void aWrongParameterIsNamedAndNothingIsPublished() throws IOException {
        Map.of(
                        "?guarantee=exactly-once",
                                "guarantee cannot be \"exactly-once\". Use one of at-most-once, at-least-once.",
                        "?garantee=at-least-once", "There is no parameter \"garantee\". Use type, priority, guarantee.",
                        "?priority=high&priority=low", "priority is given twice",
                        "?priority", "priority cannot be \"\"",
                        "?type=link.*", "cannot hold *",
                        "?type=caf%E9", "not percent-encoded UTF-8")
                .forEach((query, words) ->
                        assertThat(post(query, numbered(1)).error()).contains(words));
        assertThat(connect("POST", EVENTS + "?type=100%").status()).isEqualTo(400);
        assertThat(count(Counter.PUBLISHED)).isZero();
    }

    @Test
    void theLimitOfABodyIsExactWhetherOrNotItsLengthIsAnnounced() {
        String body = numbered(1000);
        set(Map.of("body.max.bytes", body.length()));

        Map.of(body, 200, body + " ", 413, body.repeat(100), 413).forEach((text, status) -> {
            var unannounced = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(text.getBytes(UTF_8)));
            assertThat(post("", text).status()).isEqualTo(status);
            assertThat(send(request("POST", EVENTS, unannounced)).status()).isEqualTo(status);
        });
        assertThat(count(Counter.PUBLISHED)).isEqualTo(2000);
    }

    @Test
    void anOversizedBodyIsRefusedBeforeItIsSent() throws IOException {
        Connection upload = connect("POST", EVENTS, "Content-Length: 5000000000", "Expect: 100-continue");

        assertThat(upload.status()).isEqualTo(413);
        assertThat(upload.rest()).contains("over 4194304 bytes", "body.max.bytes");
    }

    @Test
    void requestsInFlightAreBoundedAndHoldNoThreadOfJetty() throws IOException {
        set(Map.of("posts.max", 2 * JETTY_THREADS));
        for (int i = 0; i < 2 * JETTY_THREADS; i++) {
            beginPost(numbered(1).length());
        }

        assertThat(post("", numbered(1)).error()).contains("posts.max");

        connections.get(0).write(numbered(1));
        assertThat(connections.get(0).status()).isEqualTo(200);
        assertThat(post("", numbered(1)).status()).isEqualTo(200);
    }

    @Test
    void theirBytesAreBoundedTooAndFreedWhenAClientHangsUp() throws IOException {
        set(Map.of("body.max.bytes", 1000));
        for (int i = 0; i < 4; i++) {
            beginPost(1000);
        }

        assertThat(post("", numbered(1)).error()).contains("memory");

        connections.get(0).close();
        await().until(() -> post("", numbered(1)).status() == 200);
    }

    @Test
    void aBodyThatBreaksOffBetweenTwoEventsPublishesNothing() throws IOException {
        Connection announced = beginPost(1000);
        announced.write(numbered(2));
        Connection chunked = connect("POST", EVENTS, "Transfer-Encoding: chunked");
        chunked.write(Integer.toHexString(numbered(2).length()) + "\r\n" + numbered(2) + "\r\n");

        for (Connection upload : List.of(announced, chunked)) {
            upload.endOutput();
            assertThat(upload.status()).isEqualTo(400);
        }
        assertThat(count(Counter.PUBLISHED)).isZero();
    }

    @Test
    void aWholeBodyIsPublishedThoughItsClientDoesNotWaitForTheAnswer() throws IOException {
        var heard = listen();
        Connection upload = beginPost(numbered(500).length());

        upload.write(numbered(500));
        upload.endOutput();

        await().until(() -> heard.size() == 500);
    }

    @Test
    void aBodyThatStallsLosesItsPlaceAtTheDeadline() throws IOException {
        set(Map.of("posts.max", 1, "body.deadline.millis", 50));
        Connection upload = connect("POST", EVENTS, "Content-Length: 1000");
        upload.write(numbered(2));

        assertThat(upload.status()).isEqualTo(408);

        set(Map.of("posts.max", 1));
        assertThat(post("", numbered(1)).status()).isEqualTo(200);
        assertThat(count(Counter.PUBLISHED)).isOne();
    }

    @Test
    void failedReceiptsAreGivenByTheirPlaces() {
        cluster.node(2).set("listener.attempts", 1);
        ListenerRegistration picky = application("t").to(event -> {
            if (Set.<Object>of(1, 3).contains(event.payload().get("n"))) {
                throw new IllegalStateException("Broken on purpose");
            }
        });
        cluster.await(picky.spread());

        Answer answer = post(RELIABLY, numbered(5));

        assertThat(answer.status()).isEqualTo(502);
        assertThat(answer.error()).startsWith("2 of 5 receipts failed.");
        assertThat(answer.json())
                .containsEntry("published", 5)
                .containsEntry("failed", List.of(1, 3))
                .containsEntry("unconfirmed", List.of(picky.id()));
    }

    @Test
    void behindAStuckListenerItGivesUpAndSaysHowFarItGot() {
        var stuck = new CompletableFuture<Void>();
        cluster.await(application("t").to(event -> stuck.join()).spread());
        cluster.node(1).set("receipt.deadline.millis", 100);

        Answer answer = post(RELIABLY, numbered(5000));
        stuck.complete(null);

        int published = (int) count(Counter.PUBLISHED);
        assertThat(published).isLessThan(5000);
        assertThat(answer.error()).endsWith("Only the first " + published + " of 5000 events were published.");
        assertThat(answer.json()).containsEntry("published", published).containsEntry("failed", numbers(published));
    }

    @Test
    void stoppingAnswersEveryRequestUnderWay() throws IOException {
        var stuck = new CompletableFuture<Void>();
        cluster.await(application("t").to(event -> stuck.join()).spread());
        Connection upload = beginPost(1000);
        var waiting = sendAsync(request("POST", EVENTS + RELIABLY));
        await().until(() -> count(Counter.PUBLISHED) == 1);

        servlet.close();
        stuck.complete(null);

        assertThat(upload.status()).isEqualTo(503);
        assertThat(waiting.join().error()).contains("stopped before every receipt");
        assertThat(waiting.join().json()).containsEntry("failed", List.of(0));
    }
}
