package io.belfry.model.internal;

import static io.belfry.model.internal.Events.json;
import static io.belfry.model.internal.Events.local;
import static io.belfry.model.internal.Events.nested;
import static io.belfry.model.internal.Events.read;
import static io.belfry.model.internal.Events.received;
import static io.belfry.model.internal.Events.remote;
import static io.belfry.model.internal.Events.sent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORParser;
import io.belfry.api.EventType;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.Priority;
import io.belfry.model.wire.EventHeader;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"})
class BrokerEventTest {
    @EventType("link-down")
    record LinkDown(String switchId, int port) implements Notification {}

    record Holder(List<Object> items) implements Notification {}

    record Moody(String text) implements Notification {
        @Override
        public String text() {
            throw new IllegalStateException("not today");
        }
    }

    private static final LinkDown LINK = new LinkDown("openflow:7", 3);

    @Test
    void allThatTravelsBesideANotificationArrives() {
        var properties = MessageProperties.builder()
                .priority(Priority.HIGH)
                .guarantee(Guarantee.AT_LEAST_ONCE)
                .publisherId("topology")
                .context(Map.of("tenant", "blue"))
                .metadata(Map.of("site", 4))
                .build();
        BrokerEvent event = local(LINK, properties);

        for (BrokerEvent form : List.of(event, sent(event))) {
            assertThat(form.guarantee()).isEqualTo(Guarantee.AT_LEAST_ONCE);
            assertThat(EventLine.of(form.viewWith(LINK)).replace('"', '\''))
                    .isEqualTo(
                            "{'id':'00000000-0000-0001-0000-000000000002','event_type':'link-down','publisher_id':'topology',"
                                    + "'priority':'high','context':{'tenant':'blue'},'metadata':{'site':4,"
                                    + "'message_id':'00000000-0000-0001-0000-000000000002','timestamp':'2030-03-17T17:46:40.000Z'},"
                                    + "'payload':{'switchId':'openflow:7','port':3}}");
        }
    }

    @Test
    void thePublishersOwnStampsAreKept() {
        Map<String, Object> given = Map.of("message_id", "m-1", "timestamp", "yesterday");

        assertThat(sent(local(LINK, MessageProperties.builder().metadata(given).build()))
                        .metadata())
                .isEqualTo(given);
    }

    @Test
    void theFormatOfVersionOneStaysAsItIs() {
        assertThat(HexFormat.of().formatHex(local(json("t", "{'a':1}")).encode(EventLimits.DEFAULT)))
                .isEqualTo("01" + "0000000000000001" + "0000000000000002" + "000001ba60d33800" + "000174" + "0000"
                        + "bf616101ff" + "666e6f64652d31" + "f6" + "f6");
    }

    @Test
    void anotherImplementationOfCborReadsTheBody() throws IOException {
        String payload =
                "{'a':[0,-25,70000,-9000000000,123456789012345678901234567890,-1.50],'é東':{'t':true,'n':null}}";
        byte[] bytes = local(json("t", payload)).encode(EventLimits.DEFAULT);
        int body = EventHeader.read(bytes).bodyOffset();
        var text = new StringWriter();

        // By default Jackson reads a negative big number as one more than RFC 8949 says.
        var cbor = new CBORFactory().enable(CBORParser.Feature.DECODE_USING_STANDARD_NEGATIVE_BIGINT_ENCODING);

        try (var in = cbor.createParser(bytes, body, bytes.length - body);
                var out = new JsonFactory().createGenerator(text)) {
            in.nextToken();
            out.copyCurrentStructure(in);
        }

        assertThat(text).hasToString(payload.replace('\'', '"'));
    }

    @Test
    void anyJsonValueArrivesEqual() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            var notification = JsonNotification.of(
                    "t", Collections.singletonMap(RandomJson.text(random), RandomJson.value(random, 4)));

            assertThat(read(JsonNotification.class, remote(notification))).isEqualTo(notification);
        }
    }

    @Test
    void longNamesAndStringsArriveEqual() {
        String text = "\u00e9\ud83d\udd14x".repeat(100_000);
        var notification = JsonNotification.of("t", Map.of(text, text + "\udc00"));

        assertThat(remote(notification).payload().equals(notification.payload()))
                .isTrue();
    }

    @Test
    void threadsThatRaceShareOneEncoding() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            CyclicBarrier together = new CyclicBarrier(2);
            for (int i = 0; i < 500; i++) {
                BrokerEvent event = local(new LinkDown("s", i));
                Callable<byte[]> encode = () -> {
                    together.await();
                    return event.encode(EventLimits.DEFAULT);
                };
                List<Future<byte[]>> results = threads.invokeAll(List.of(encode, encode));

                assertThat(results.get(0).get()).isSameAs(results.get(1).get());
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void limitsHoldToTheByteAndToTheLevel() {
        var notification = JsonNotification.of("t", nested(5));
        BrokerEvent encoded = local(notification);
        int size = encoded.encode(EventLimits.MAX).length;

        for (BrokerEvent event : List.of(local(notification), encoded)) {
            assertThatThrownBy(() -> event.encode(new EventLimits(size - 1, 5)))
                    .hasMessageContaining("larger than the limit of " + (size - 1));
            assertThatThrownBy(() -> event.encode(new EventLimits(size, 4)))
                    .hasMessageContaining("deeper than the limit of 4");
            assertThat(event.encode(new EventLimits(size, 5))).hasSize(size);
        }
    }

    @Test
    void theDeepestEventThatCanBeAllowedArrives() {
        assertThat(remote(JsonNotification.of("t", nested(500))).payload()).isEqualTo(nested(500));
        assertThatThrownBy(() -> new EventLimits(1000, 501)).hasMessageContaining("1 to 500");
        assertThatThrownBy(() -> new EventLimits(0, 5)).hasMessageContaining("1 to 33554432 bytes");
    }

    @Test
    void encodingStopsAtTheLimit() {
        BrokerEvent endless = local(new Holder(Collections.nCopies(Integer.MAX_VALUE, "x".repeat(1000))));

        assertThatThrownBy(() -> endless.encode(EventLimits.DEFAULT))
                .isInstanceOf(EventFormatException.class)
                .hasMessageContaining("larger than the limit of 1048576 bytes");
        assertThat(read(LinkDown.class, remote(LINK))).isEqualTo(LINK);
    }

    @Test
    void whatCannotBeEncodedStillHasASizeAndReachesLocalListeners() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        cycle.add(cycle);
        BiConsumer<Notification, String> check = (notification, cause) -> {
            BrokerEvent event = local(notification);
            assertThat(event.sizeEstimate()).isPositive();
            assertThat(read(Notification.class, event) == notification).isTrue();
            assertThatThrownBy(() -> event.encode(EventLimits.DEFAULT))
                    .isInstanceOf(EventFormatException.class)
                    .hasMessageContaining(cause);
            assertThatThrownBy(event::payload)
                    .isInstanceOf(EventFormatException.class)
                    .hasMessageContaining(cause);
        };

        check.accept(new Holder(cycle), "nested deeper");
        check.accept(new Moody(""), "at /text, the accessor threw java.lang.IllegalStateException: not today");
        check.accept(new Notification() {}, "declare the type as a record");
    }

    @Test
    void theSizeEstimateSeesBulkWhereverItIs() {
        record Blob(byte[] bytes) implements Notification {}
        record Deep(Optional<Map<String, List<Blob>>> blobs) implements Notification {}
        String bulk = "x".repeat(500_000);
        List<Object> lastIsLarge = new ArrayList<>(Collections.nCopies(1000, "x"));
        lastIsLarge.add(bulk);

        assertThat(List.of(
                        local(new LinkDown(bulk, 1)),
                        local(new Deep(Optional.of(Map.of("k", List.of(new Blob(new byte[500_000])))))),
                        local(new Holder(lastIsLarge)),
                        local(JsonNotification.of("t", Map.of(bulk, 1))),
                        local(
                                LINK,
                                MessageProperties.builder()
                                        .context(Map.of("k", bulk))
                                        .build()),
                        local(
                                LINK,
                                MessageProperties.builder()
                                        .metadata(Map.of("k", bulk))
                                        .build())))
                .allSatisfy(event -> assertThat(event.sizeEstimate()).isBetween(500_000, 600_000));
        assertThat(local(new Holder(Collections.nCopies(100_000, "x".repeat(100))))
                        .sizeEstimate())
                .isBetween(10_000_000, 20_000_000);
        assertThat(local(new Holder(List.of(Collections.nCopies(100_000, 1), bulk.repeat(20))))
                        .sizeEstimate())
                .as("after very many small values")
                .isBetween(10_000_000, 20_000_000);
        assertThat(local(new LinkDown("\u4E00".repeat(500_000), 1)).sizeEstimate())
                .isBetween(1_000_000, 1_100_000);
        assertThat(local(LINK).sizeEstimate()).isBetween(50, 300);
    }

    @Test
    void anUnknownVersionIsRefusedWhenItIsReadAndNotWhenItArrives() {
        byte[] bytes = local(LINK).encode(EventLimits.DEFAULT).clone();
        bytes[0] = 9;
        BrokerEvent event = received(bytes);

        assertThat(event.encode(EventLimits.DEFAULT)).isSameAs(bytes);
        assertThatThrownBy(event::eventType)
                .isInstanceOf(EventFormatException.class)
                .hasMessageContaining("format version is 9");
    }

    @Test
    void anEventThatIsCutShortAnywhereIsRefused() {
        byte[] whole = local(LINK).encode(EventLimits.DEFAULT);
        for (int length = 0; length < whole.length; length++) {
            BrokerEvent event = received(Arrays.copyOf(whole, length));

            assertThatThrownBy(() -> EventLine.of(event.viewWith(LINK))).isInstanceOf(EventFormatException.class);
        }
    }

    @Test
    void bytesNestedWithoutEndAreRefused() {
        byte[] start = local(json("t", "{'a':[]}")).encode(EventLimits.DEFAULT);
        int array = new String(start, StandardCharsets.ISO_8859_1).lastIndexOf(0x9F);
        byte[] bytes = Arrays.copyOf(start, 1_000_000);
        Arrays.fill(bytes, array, bytes.length, start[array]);

        assertThatThrownBy(() -> received(bytes).payload())
                .isInstanceOf(EventFormatException.class)
                .hasMessageContaining("nesting depth");
    }

    @ParameterizedTest
    @CsvSource({
        "bf61617a7fffffff, end too early",
        "bf61615b7fffffffffffffff, end too early",
        "bf61617bffffffffffffffff, end too early",
        "bf61619a7fffffff, no known kind",
        "bf6161c25a7fffffff, end too early",
        "bf6161c2c2c2c2c2c2, no known kind"
    })
    void aBodyThatAsksForMoreMemoryThanItsSizeIsRefused(String body, String cause) {
        byte[] bytes = HexFormat.of().parseHex("01" + "00".repeat(24) + "000174" + "0000" + body);

        assertThatThrownBy(() -> received(bytes).payload())
                .isInstanceOf(EventFormatException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void damagedBytesFailOnlyAsAFormatError() {
        Random random = new Random(2);
        EventReader<Holder> reader = EventReader.of(Holder.class, getClass().getClassLoader());
        int refused = 0;
        for (int i = 0; i < 10_000; i++) {
            byte[] bytes = local(new Holder(Collections.singletonList(RandomJson.value(random, 3))))
                    .encode(EventLimits.MAX);
            for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
                bytes[bytes.length - 1 - random.nextInt(1 + random.nextInt(bytes.length))] = (byte) random.nextInt();
            }
            BrokerEvent event = received(bytes);
            EventKey.at("/items").hash(event);
            try {
                EventLine.of(event.viewWith(reader.read(event)));
            } catch (EventFormatException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 9999);
    }
}
