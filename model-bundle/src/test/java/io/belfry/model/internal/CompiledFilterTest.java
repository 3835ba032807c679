package io.belfry.model.internal;

import static io.belfry.model.internal.Events.local;
import static io.belfry.model.internal.Events.received;
import static io.belfry.model.internal.Events.remote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"})
class CompiledFilterTest {
    enum State {
        UP
    }

    sealed interface Peer permits Host {}

    record Host(String name) implements Peer {}

    record Link(
            String id,
            long port,
            double load,
            State state,
            Optional<String> alias,
            List<Peer> peers,
            Map<Integer, Boolean> lanes,
            byte[] mac,
            Object extra)
            implements Notification {}

    private static final Link LINK = new Link(
            "openflow:7",
            3,
            0.5,
            State.UP,
            Optional.empty(),
            List.of(new Host("h1")),
            Map.of(2, true),
            new byte[] {1},
            Map.of("k", List.of(9)));

    private static CompiledFilter onPayload(String key, String pattern) {
        return CompiledFilter.compile(
                NotificationFilter.builder().payload(key, pattern).build());
    }

    private static boolean matches(String pattern, String text) {
        return onPayload("v", pattern).matches(local(JsonNotification.of("t", Map.of("v", text))));
    }

    @ParameterizedTest
    @CsvSource({
        "id,^openflow:,true",
        "id,flow,false",
        "port,3,false",
        "/port,3$,true",
        "/load,0.5,true",
        "state,UP,true",
        "alias,.*,false",
        "/peers/0/Host/name,h1,true",
        "/peers/1/Host/name,.*,false",
        "/peers/0/Switch/name,.*,false",
        "/peers,.*,false",
        "/lanes/2,true,true",
        "/lanes/3,.*,false",
        "mac,AQ==,true",
        "/extra/k/0,9,true",
        "/extra/k,.*,false",
        "/id/0,.*,false",
        "gone,.*,false"
    })
    void aRecordIsFilteredLikeItsJson(String key, String pattern, boolean match) {
        CompiledFilter filter = onPayload(key, pattern);

        assertThat(filter.matches(local(LINK))).isEqualTo(match);
        assertThat(filter.matches(remote(LINK))).isEqualTo(match);
        assertThat(filter.mismatch(local(LINK))).isEqualTo(filter.mismatch(remote(LINK)));
    }

    @Test
    void onlyTheFieldInQuestionIsRead() {
        record Partly(String id, Thread thread) implements Notification {}
        BrokerEvent event = local(new Partly("a", null));

        assertThat(onPayload("id", "a").matches(event)).isTrue();
        assertThat(onPayload("thread", "").matches(event)).isFalse();
        assertThat(onPayload("thread", "").mismatch(event).orElseThrow()).contains("cannot be read", "no JSON form");
    }

    @Test
    void damagedBytesDoNotMatch() {
        assertThat(onPayload("id", "").matches(received(new byte[] {1, 2}))).isFalse();
    }

    @Test
    void aFilterSeesTheStampsThatAListenerSees() {
        var filter = CompiledFilter.compile(
                NotificationFilter.builder().metadata("timestamp", "2030-").build());

        assertThat(filter.matches(local(LINK))).isTrue();
    }

    @Test
    void aMismatchNamesTheClauseAndWhatItSaw() {
        BrokerEvent noisy = local(JsonNotification.of("t", Map.of("v", "\033[2J" + "x".repeat(1000))));

        assertThat(onPayload("id", "leaf").mismatch(local(LINK)))
                .hasValue("payload \"id\" must match \"leaf\", found \"openflow:7\"");
        assertThat(onPayload("gone", "").mismatch(local(LINK)).orElseThrow()).endsWith("found nothing");
        assertThat(onPayload("port", "3").mismatch(local(LINK)).orElseThrow()).contains("found 3", "use \"/port\"");
        assertThat(onPayload("v", "y").mismatch(noisy).orElseThrow())
                .contains("\\u001B[2J")
                .hasSizeLessThan(150);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ab(c                    | position 3, the ( is never closed
            ab)                     | position 3, the ) closes no group
            a[b-                    | position 2, the [ is never closed
            [z-a]                   | position 2, the range runs backwards
            *.down                  | position 1, there is nothing to repeat
            a++                     | position 3, a repeat cannot be repeated
            a(?=b)                  | position 2, look-around is not supported
            (?<!a)b                 | position 1, look-around is not supported
            (a)\\1                  | position 4, back-references are not supported
            (?P<n>a)(?P=n)          | position 9, back-references are not supported
            (?x)a                   | position 1, this kind of group or flag
            a\\q                    | position 2, \\q is not a known escape
            a\\                     | position 2, nothing follows the backslash
            \\p{Elvish}             | position 1, there is no character class
            a{3,2}                  | position 2, the repeat's minimum
            a{1001}                 | position 2, a repeat counts to at most 1000
            a{99999999999}          | position 2, a repeat counts to at most 1000
            x((a{1000}){1000}){99}  | position 3, the pattern grows past 2500 steps
            (((){999}){999}){999}   | the pattern grows past 2500 steps
            """)
    void aBadPatternIsRefusedWithItsFieldAndPlace(String pattern, String message) {
        assertThatThrownBy(() -> onPayload("name", pattern))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("payload \"name\"", message);
    }

    @Test
    void aFilterPastItsSizeIsRefused() {
        var many = NotificationFilter.builder();
        IntStream.range(0, 65).forEach(i -> many.context("k" + i, "x"));
        var large = NotificationFilter.builder();
        IntStream.range(0, 17).forEach(i -> large.context("k" + i, "x".repeat(1000)));
        String letters =
                IntStream.range(0x4E00, 0x4E50).mapToObj(Character::toString).collect(Collectors.joining());

        assertThatThrownBy(() -> CompiledFilter.compile(many.build())).hasMessageContaining("at most 64 patterns");
        assertThatThrownBy(() -> CompiledFilter.compile(large.build()))
                .hasMessageContaining("at most 16384 characters in all");
        assertThatThrownBy(() -> onPayload("v", "x".repeat(1025))).hasMessageContaining("at most 1024 characters");
        assertThatThrownBy(() -> onPayload("v", "(".repeat(51) + ")".repeat(51)))
                .hasMessageContaining("nested deeper than 50");
        assertThatThrownBy(() -> onPayload("v", letters + "\\b")).hasMessageContaining("at most 63 letters");
        assertThatThrownBy(() -> onPayload("/a~b", "x")).hasMessageContaining("~ at position 3");
    }

    @Test
    void patternsThatStallABacktrackingEngineFinish() {
        assertThat(matches("(a+)+$", "a".repeat(100_000) + "!")).isFalse();
        assertThat(matches("(a?){1000}b", "a".repeat(500) + "b")).isTrue();
        assertThat(matches(".{0,1000}b", "a".repeat(1001) + "b")).isFalse();
        assertThat(matches("(?i)[\\x{100}-\\x{10FFFF}]", "k")).isTrue();
    }

    @Test
    void whatRe2AddsToPythonsSyntaxWorks() {
        assertThat(matches("\\p{Greek}\\pL\\P{Lu}[[:digit:]]\\Q.*\\E\\z", "\u03b1xy7.*"))
                .isTrue();
        assertThat(matches("\\p{Greek}", "a")).isFalse();
        assertThat(matches("\\Q.*\\E", "ab")).isFalse();
        assertThat(matches("[[:^alpha:]]", "a")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"eventType":"x"}           | no field "eventType"
            {"event_type":7}            | event_type must be a pattern in a string, found 7
            {"payload":"x"}             | payload must be an object
            {"payload":{"a":null}}      | payload "a" must be a pattern in a string, found null
            {"context":{"a":{"b":"c"}}} | Reach a nested member
            []                          | must be a JSON object
            {event_type:x}              | line 1, column 2
            """)
    void aFilterOfTheWrongShapeIsRefused(String json, String message) {
        assertThatThrownBy(() -> CompiledFilter.parse(json))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }
}
