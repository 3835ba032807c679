package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Overflow;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamTest extends EventsFixture {
    private static final MessageProperties RELIABLY =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();
    /** More than a connection's buffers hold. */
    private static final String BALLAST = "x".repeat(60_000);

    @Test
    void aStreamIsASubscriptionThatTheClusterKnowsOnceItSaysSo() throws IOException {
        String filter = URLEncoder.encode("{\"payload\":{\"/n\":\"[13]+$\"}}", UTF_8);
        Connection stream = connect(
                "GET",
                EVENTS + "?type=*&group=r%C3%A9parer&policy=by-key:/n&overflow=drop-oldest&capacity=77&filter="
                        + filter);

        assertThat(stream.status()).isEqualTo(200);
        Map<String, Object> subscribed = stream.next().data();
        IntStream.range(0, 5).forEach(n -> publish(n, ""));

        assertThat(stream.take(2)).containsExactly(1, 3);
        assertThat(stream.headers).contains("Content-Type: text/event-stream;charset=utf-8", "Cache-Control: no-store");
        SubscriptionView known = subscriptions().get(0);
        assertThat(subscribed).isEqualTo(Map.of("subscription", known.id(), "group", "réparer", "member", "node-1"));
        assertThat(List.<Object>of(known.type(), known.policy(), known.overflow(), known.capacity()))
                .containsExactly("*", "by-key:/n", Overflow.DROP_OLDEST, 77);
    }

    @Test
    void itDoesNotSaySoWhileAMemberHasNotHeard() throws IOException {
        set(Map.of("heartbeat.millis", 20));
        cluster.loseFrames(1);
        Connection stream = connect("GET", EVENTS + "?type=t");

        assertThat(stream.status()).isEqualTo(200);
        assertThat(List.of(stream.line(), stream.line())).containsOnly(":");

        cluster.heal();
        assertThat(stream.next().name()).isEqualTo("subscribed");
    }

    @Test
    void byDefaultEachStreamIsAGroupOfItsOwnWithTheLocalPolicy() throws IOException {
        stream("?type=t");
        stream("?type=t");

        assertThat(subscriptions())
                .extracting(SubscriptionView::group)
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(subscriptions()).extracting(SubscriptionView::policy).containsOnly("local");
    }

    @Test
    void anEventsTextStaysInItsLineAndCanBePostedAgain() throws IOException {
        Connection stream = stream("?type=t&policy=all");
        String text = "a\n\nevent: closed\r\ndata: {}\n\n\u2028é🔔";

        publish(0, text);
        Map<String, Object> line = stream.next().data();
        post("", Json.write(line));

        assertThat(line).containsEntry("payload", Map.of("n", 0, "text", text));
        assertThat(stream.next().data())
                .containsEntry("payload", line.get("payload"))
                .containsEntry("metadata", line.get("metadata"));
    }

    @Test
    void aWrongParameterIsNamedAndNothingIsSubscribed() {
        Map.of(
                        "",
                        "type is missing",
                        "?type=",
                        "type",
                        "?type=a*b",
                        "*",
                        "?type=t&group=",
                        "group",
                        "?type=t&policy=random",
                        "\"random\" is not a policy",
                        "?type=t&policy=leader",
                        "for data changes only",
                        "?type=t&filter=port",
                        "The filter cannot be read",
                        "?type=t&filter=" + URLEncoder.encode("{\"event_type\":\"(\"}", UTF_8),
                        "event_type",
                        "?type=t&overflow=spill",
                        "Use one of wait, drop-oldest, drop-newest",
                        "?type=t&capacity=0",
                        "capacity cannot be \"0\"")
                .forEach((query, words) -> {
                    Answer answer = send(request("GET", EVENTS + query));

                    assertThat(answer.status()).as(query).isEqualTo(400);
                    assertThat(answer.error()).contains(words);
                });
        assertThat(subscriptions()).isEmpty();
    }

    @Test
    void anIdleStreamEndsWithItsConnection() throws IOException {
        Connection stream = stream("?type=t");

        stream.close();
        set(Map.of("heartbeat.millis", 20));

        await().until(() -> subscriptions().isEmpty());
    }

    @Test
    void streamsAreBoundedAndHoldNoThreadOfJettyEvenWhenStalled() throws IOException {
        int max = 3 * JETTY_THREADS;
        set(Map.of("streams.max", max, "heartbeat.millis", 20));
        for (int i = 0; i < max; i++) {
            stream("?type=t&policy=all");
        }
        publish(0, BALLAST);
        publish(1, BALLAST);
        await().until(() -> count(Counter.QUEUED) == 2L * max);

        assertThat(send(request("GET", EVENTS + "?type=t")).error()).contains("streams.max");
        for (Connection stream : connections) {
            assertThat(stream.take(2)).containsExactly(0, 1);
        }

        connections.get(0).close();
        await().until(() -> subscriptions().size() < max);
        stream("?type=t");
    }

    @Test
    void aStreamThatStallsHasNoPartInAnAtLeastOnceReceipt() throws IOException {
        set(Map.of("heartbeat.millis", 3_600_000));
        Connection stream = stream("?type=t&policy=all");

        assertThat(publishReliably(0, BALLAST).join().chosen()).isZero();

        assertThat(stream.take(1)).containsExactly(0);
    }

    @Test
    void streamsShareAGroupsEventsWithEachOtherAndTakeNoneFromItsListeners() throws IOException {
        List<Object> handled = new CopyOnWriteArrayList<>();
        cluster.await(cluster.node(2)
                .broker()
                .subscribe("t")
                .group("g")
                .selector(Selectors.roundRobin())
                .to(event -> handled.add(event.payload().get("n")))
                .spread());
        Connection first = stream("?type=t&group=g&policy=round-robin");
        Connection second = stream("?type=t&group=g&policy=round-robin");

        IntStream.range(0, 20).forEach(n -> publishReliably(n, "").join());

        assertThat(handled).containsExactlyElementsOf(numbers(20));
        assertThat(first.take(10)).doesNotContainAnyElementsOf(second.take(10));
    }

    @Test
    void aReaderThatStallsIsMarkedSlowDelaysNobodyElseAndIsToldWhatItMissed() throws IOException {
        cluster.node(1).set("slow.after.millis", 100);
        var heard = listen();
        Connection stalled = stream("?type=t&capacity=8");

        Answer answer = post("?type=t", ("{\"text\":\"" + "x".repeat(2000) + "\"}").repeat(200));

        await().until(() -> heard.size() == 200);
        assertThat(subscriptions())
                .filteredOn(each -> each.account().orElseThrow().isSlow())
                .extracting(SubscriptionView::member)
                .containsExactly("node-1");
        int read = 0;
        int missed = 0;
        while (read + missed < 200) {
            Connection.Frame frame = stalled.next();
            read += frame.name().equals("event") ? 1 : 0;
            missed += (Integer) frame.data().getOrDefault("missed", 0);
        }
        assertThat(missed)
                .isPositive()
                .isEqualTo(count(Counter.DROPPED_SLOW))
                .isEqualTo(answer.json().get("dropped"));
    }

    @Test
    void aReaderThatStallsBeyondTheServersIdleTimeoutIsCutOffAndAnIdleOneIsNot() throws IOException {
        connector.setIdleTimeout(1000);
        set(Map.of("heartbeat.millis", 50));
        Connection idle = stream("?type=other&group=idle");
        stream("?type=t&policy=all");

        publish(0, BALLAST);

        await().untilAsserted(() ->
                assertThat(subscriptions()).extracting(SubscriptionView::group).containsExactly("idle"));
        post("?type=other", "{\"n\":7}");
        assertThat(idle.take(1)).containsExactly(7);
        await().untilAsserted(() -> assertThat(count(Counter.DROPPED_CLOSED)).isOne());
    }

    @Test
    void readersThatStallOnDifferentEventsAreCutOffLongestFirstAndOneThatReadsMissesNothing() throws IOException {
        set(Map.of("streams.max.bytes", 1 << 20, "heartbeat.millis", 3_600_000));
        Connection reading = stream("?type=t&group=reading&policy=all");
        for (int n = 0; n < 20; n++) {
            Connection stalled = stream("?type=other" + n + "&group=" + n);
            cluster.node(1).broker().publish(JsonNotification.of("other" + n, Map.of("text", BALLAST)));
            await().pollInterval(Duration.ofMillis(2)).until(stalled::hasBytes);
            publish(n, "");
            assertThat(reading.take(1)).containsExactly(n);
        }

        // Each holds its event and its line, and three quarters of the limit have room for six such pairs.
        await().untilAsserted(() -> assertThat(subscriptions())
                .extracting(SubscriptionView::group)
                .containsExactlyInAnyOrder("reading", "14", "15", "16", "17", "18", "19"));
        await().untilAsserted(() -> assertThat(count(Counter.DROPPED_CLOSED)).isEqualTo(14));
    }

    @Test
    void readersThatStallOnTheSameEventsShareTheirMemory() throws IOException {
        set(Map.of("streams.max.bytes", 1 << 20));
        for (int i = 0; i < 20; i++) {
            stream("?type=t&policy=all");
        }

        IntStream.range(0, 4).forEach(n -> publish(n, BALLAST));
        await().until(() -> count(Counter.QUEUED) == 80);

        for (Connection stream : connections) {
            assertThat(stream.take(4)).isEqualTo(numbers(4));
        }
    }

    @Test
    void stoppingEndsEveryStreamAndSaysWhy() throws IOException {
        Connection reading = stream("?type=other");
        stream("?type=t&policy=all");
        publish(0, BALLAST);
        await().until(() -> count(Counter.QUEUED) == 1);

        servlet.close();

        assertThat(reading.next().name()).isEqualTo("closed");
        assertThatThrownBy(reading::next).hasMessage("The stream ended properly.");
        await().until(() -> subscriptions().isEmpty());
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("belfry-events-")));
    }

    private void publish(int n, String text) {
        cluster.node(2).broker().publish(JsonNotification.of("t", Map.of("n", n, "text", text)));
    }

    private CompletableFuture<Receipt> publishReliably(int n, String text) {
        return cluster.node(2)
                .broker()
                .publish(JsonNotification.of("t", Map.of("n", n, "text", text)), RELIABLY)
                .toCompletableFuture();
    }
}
