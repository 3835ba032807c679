package io.belfry.model.internal;

import static io.belfry.model.internal.Events.json;
import static io.belfry.model.internal.Events.local;
import static io.belfry.model.internal.Events.nested;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Priority;
import io.belfry.model.file.ListPayload;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventFileTest {
    private static final String FIRST =
            "{'event_type':'link.down','payload':{'site':'Troms\u00f8 \ud83d\udd14','load':1.10}}";
    private static final String SECOND = "{'payload':{},'event_type':'link.up'}";

    @TempDir
    Path folder;

    private EventLimits limits = EventLimits.DEFAULT;

    private List<EventFile.Entry> entries(String text) throws IOException {
        return entries(text.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }

    private List<EventFile.Entry> entries(byte[] bytes) throws IOException {
        List<EventFile.Entry> entries = new ArrayList<>();
        try (EventFile file = EventFile.open(Files.write(folder.resolve("events.jsonl"), bytes), limits)) {
            for (EventFile.Entry entry = file.next(); entry != null; entry = file.next()) {
                entries.add(entry);
            }
            assertThat(file.bytesRead()).isEqualTo(bytes.length);
            assertThat(file.next()).isNull();
        }
        return entries;
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void everyLayoutAndEncodingGivesTheSameEvents(String encoding) throws IOException {
        for (String layout : List.of(
                FIRST + "\n" + SECOND + "\n",
                "\r\n" + FIRST + "\r\n\r\n" + SECOND,
                "[" + FIRST + ",\n" + SECOND + "]",
                FIRST + "\n\ufeff" + SECOND,
                (FIRST + SECOND).replace(",", ",\n\t").replace("{", "{\n  "))) {
            for (String mark : List.of("", "\ufeff")) {
                assertThat(entries((mark + layout).replace('\'', '"').getBytes(Charset.forName(encoding))))
                        .extracting(EventFile.Entry::notification)
                        .containsExactly(
                                json("link.down", "{'site':'Troms\u00f8 \ud83d\udd14','load':1.10}"),
                                json("link.up", "{}"));
            }
        }
    }

    @Test
    void entriesKnowTheirLinesThroughALongFile() throws IOException {
        assertThat(entries((FIRST + "\r\n\r\n").repeat(3000)))
                .extracting(EventFile.Entry::line)
                .isEqualTo(LongStream.range(0, 3000).map(i -> 2 * i + 1).boxed().toList());
    }

    @Test
    void anEmptyFileHasNoEvents() throws IOException {
        assertThat(entries("")).isEmpty();
        assertThat(entries("\ufeff\n[ ]\n")).isEmpty();
    }

    @Test
    void anOsloMessageKeepsItsStampsAndContextWithOrWithoutItsEnvelope() throws IOException {
        String message =
                "{'event_type':'t','payload':{},'publisher_id':'compute.a','priority':'ERROR','message_id':'m',"
                        + "'timestamp':'2030-01-31 08:00:00.5','_context_user':'u','_unique_id':'1'}";
        String envelope = "{'oslo.version':'2.0','oslo.message':" + Json.write(message.replace('\'', '"')) + "}";

        assertThat(entries(message + envelope))
                .hasSize(2)
                .containsOnly(new EventFile.Entry(
                        json("t", "{}"),
                        Optional.of("compute.a"),
                        Optional.of(Priority.HIGH),
                        Map.of("user", "u"),
                        Map.of("message_id", "m", "timestamp", "2030-01-31 08:00:00.5"),
                        1));
    }

    @ParameterizedTest
    @CsvSource({
        "High,HIGH",
        "critical,HIGH",
        "normal,NORMAL",
        "WARN,NORMAL",
        "info,NORMAL",
        "audit,NORMAL",
        "LOW,LOW",
        "debug,LOW",
        "sample,LOW"
    })
    void aPriorityIsOurWordOrOslosLevel(String word, Priority priority) throws IOException {
        assertThat(entries("{'event_type':'t','payload':{},'priority':'" + word + "'}")
                        .get(0)
                        .priority())
                .hasValue(priority);
    }

    @Test
    void aLineThatWasWrittenCanBePublishedAgain() throws IOException {
        JsonNotification notification = json("t", "{'a':[null,1e400]}");
        BrokerEvent event = local(
                notification,
                MessageProperties.builder()
                        .priority(Priority.LOW)
                        .context(Map.of("c", 1))
                        .build());

        assertThat(entries(EventLine.of(event.viewWith(notification))))
                .containsExactly(new EventFile.Entry(
                        notification,
                        Optional.of("node-1"),
                        Optional.of(Priority.LOW),
                        event.context(),
                        event.metadata(),
                        1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2015-06-30T23:59:60.25+00:00", "2030-01-31 08:00:00Z", "2030-01-31T08:00:00-0330"})
    void aYangNotificationKeepsItsTimeAsWritten(String time) throws IOException {
        var entries = entries("{'ietf-restconf:notification':{'eventTime':'" + time
                + "','fans:stalled':{'rear':[null]}}}"
                + "{'ietf-restconf:notification':{'fans:stalled':{'rear':[null]},'event-time':'" + time + "'}}");

        assertThat(entries).hasSize(2).allSatisfy(entry -> {
            assertThat(entry.notification()).isEqualTo(json("fans:stalled", "{'rear':[null]}"));
            assertThat(entry.metadata()).isEqualTo(Map.of("timestamp", time));
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'ietf-restconf:notification':{'optics:dark':{'lane':1},'event-time':'T','node-id':'roadm-2'}}",
                "{'node-id':'roadm-2','event-time':'T','ietf-restconf:notification':{'optics:dark':{'lane':1}}}",
                "{'urn-ietf-params-xml-ns-netconf-notification-1.0:notification':{'optics:dark':{'lane':1},'eventTime':'T'},'node-id':'roadm-2'}"
            })
    void everyEnvelopeOfOpenDaylightGivesTheSameEvent(String text) throws IOException {
        String time = "2031-07-04T10:15:00.5+02:00";

        assertThat(entries(text.replace("'T'", "'" + time + "'")))
                .singleElement()
                .satisfies(entry -> {
                    assertThat(entry.notification()).isEqualTo(json("optics:dark", "{'lane':1}"));
                    assertThat(entry.metadata()).isEqualTo(Map.of("timestamp", time, "node-id", "roadm-2"));
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [{'volume':7},null]    | {'@items':[{'volume':7},null]}
            []                     | {'@items':[]}
            {'@items':[1]}         | {'@items':{'@items':[1]}}
            {'@items':{'a':1}}     | {'@items':{'a':1}}
            {'@items':[1],'b':2}   | {'@items':[1],'b':2}
            """)
    void aPayloadComesOutOfALineAsItWentIn(String written, String inJava) throws IOException {
        var notification =
                entries("{'event_type':'t','payload':" + written + "}").get(0).notification();
        assertThat(notification).isEqualTo(json("t", inJava));

        Object line = Json.parse(("{'event_type':'t','payload':" + written + "}").replace('\'', '"'));
        BrokerEvent event = EventLine.read(line);
        assertThat(event.payload()).isEqualTo(notification.payload());
        assertThat(ListPayload.unwrap(event.payload())).isEqualTo(((Map<?, ?>) line).get("payload"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'event_type':'t','payload':'up'}                      | "payload" must be an object or an array, found "up".
            {'event_type':'t'}                                     | "payload" must be an object or an array, found nothing.
            {'payload':{}}                                         | "event_type" must be a string, found nothing.
            {'event_type':'t*','payload':{}}                       | cannot hold *
            {'event_type':'t','payload':{},'priorty':'low'}        | "priorty" is not a field
            {'event_type':'t','payload':{},'priority':'soon'}      | found "soon"
            {'event_type':'t','payload':{'a':1,'a':2}}             | the key "a" appears twice
            {'event_type':'t','payload':{},}                       | unexpected character
            {'event_type':'t','payload':{                          | the text ends inside a value
            [{'event_type':'t','payload':{}}                       | the text ends inside a value
            {'timestamp':'a','metadata':{'timestamp':'b'}}         | with different values
            null                                                   | an event must be an object, found null.
            [[]]                                                   | an event must be an object, found an array.
            {'ietf-restconf:notification':{'a:b':{}}}              | one eventTime, found 0
            {'ietf-restconf:notification':{'eventtime':''}}        | "eventtime" is neither
            {'ietf-restconf:notification':{'eventTime':''}}        | one module:name member, found 0
            {'ietf-restconf:notification':{'eventTime':'','a:b':{}}} | must be a time like
            {'ietf-restconf:notification':{'eventTime':'2026-13-45T09:00:00Z','a:b':{}}} | must be a time like
            {'ietf-restconf:notification':{'eventTime':'2027-02-29T09:00:00Z','a:b':{}}} | must be a time like
            {'ietf-restconf:notification':{'eventTime':'2026-12-01T99:00:00Z','a:b':{}}} | must be a time like
            {'ietf-restconf:notification':{'eventTime':'2026-12-01T09:00:00+25:00','a:b':{}}} | must be a time like
            {'ietf-restconf:notification':{'eventTime':'2026-12-01T09:00:00','a:b':{}}} | has no time zone
            {'ietf-restconf:notification':{'node-id':'a'},'node-id':'b'} | both inside the notification and beside it
            {'ietf-restconf:notification':{},'priority':'low'}     | "priority" cannot stand beside
            """)
    void aMalformedEventIsRefusedWithItsLineAndCause(String line, String cause) {
        assertThatThrownBy(() -> entries(FIRST + "\n\n" + line))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("events.jsonl line 3: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aMissingBraceIsTracedToItsEvent() {
        assertThatThrownBy(() -> entries("{'event_type':'t','payload':{}\n" + SECOND))
                .hasMessageContainingAll("line 2: ", "starts on line 1");
    }

    @Test
    void invalidBytesAreRefusedWithTheirLine() {
        byte[] latin1 =
                ((SECOND + "\r\n").repeat(999) + FIRST).replace('\'', '"').getBytes(StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> entries(latin1))
                .hasMessage("events.jsonl line 1000: the byte 0xF8 is not valid UTF-8 here. Save the file as UTF-8.");
    }

    @Test
    void anEventThatWouldNotEncodeIsRefusedHere() throws IOException {
        limits = new EventLimits(1000, 3);
        String start = "{'event_type':'t','payload':";

        assertThat(entries(start + Json.write(nested(3)) + "}" + start + "{'a':'" + "x".repeat(600) + "'}}"))
                .hasSize(2);
        assertThatThrownBy(() -> entries(start + Json.write(nested(4)) + "}"))
                .hasMessageContainingAll("line 1", "deeper than the limit of 3");
        assertThatThrownBy(() -> entries(start + "[".repeat(100_000)))
                .hasMessageContainingAll("line 1", "deeper than the limit of 3");
        assertThatThrownBy(() -> entries(start + "{'a':'" + "\u00e9".repeat(600) + "'}}"))
                .hasMessageContainingAll("line 1", "limit of 1000 bytes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a":"  | xx
            {"      | xx
            {"a":[  | 0,
            {"a":   | 11
            """)
    void readingStopsSoonAfterTheLimit(String start, String filler) throws IOException {
        Path path = Files.writeString(folder.resolve("large.json"), start + filler.repeat(1_000_000));

        try (EventFile file = EventFile.open(path, new EventLimits(10_000, 64))) {
            assertThatThrownBy(file::next)
                    .isInstanceOf(IOException.class)
                    .hasMessageMatching("large.json line 1: .* 10000 (bytes|digits).*");
            assertThat(file.bytesRead()).isLessThan(100_000);
        }
    }

    @Test
    void aPathThatIsNoFileIsNamed() {
        assertThatThrownBy(() -> EventFile.open(folder.resolve("gone.json"), limits))
                .hasMessageEndingWith("gone.json does not exist.");
        assertThatThrownBy(() -> EventFile.open(folder, limits)).hasMessageContaining("is a folder");
    }
}
