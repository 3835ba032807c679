package io.belfry.model.internal;

import static io.belfry.model.internal.Events.json;
import static io.belfry.model.internal.Events.local;
import static io.belfry.model.internal.Events.read;
import static io.belfry.model.internal.Events.remote;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.EventType;
import io.belfry.api.Notification;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"})
class RecordMappingTest {
    enum State {
        UP,
        DOWN
    }

    sealed interface Action permits Drop, Output {}

    record Drop() implements Action {}

    @EventType("output-action")
    record Output(int port) implements Action {}

    record Chain<T>(T value, Chain<T> next) {}

    @EventType("all")
    private record Everything(
            boolean flag,
            char letter,
            byte tiny,
            short small,
            int whole,
            long large,
            float rough,
            double fine,
            Integer boxed,
            String text,
            BigInteger big,
            BigDecimal exact,
            State state,
            UUID uuid,
            Instant instant,
            Duration duration,
            LocalDate date,
            ZonedDateTime zoned,
            InetAddress address,
            Inet6Address mapped,
            byte[] bytes,
            Optional<String> maybe,
            List<Long> list,
            Set<State> set,
            Map<Integer, Action> actions,
            int[][] grid,
            Chain<UUID> chain,
            Object any)
            implements Notification {}

    @EventType("typed")
    record Typed(
            byte tiny,
            int whole,
            long large,
            float rough,
            double fine,
            BigInteger big,
            char letter,
            State state,
            UUID uuid,
            InetAddress address,
            byte[] bytes,
            List<Output> outputs,
            Action action,
            Map<Integer, String> byNumber,
            String text)
            implements Notification {}

    @EventType("port")
    record OldPort(String name, int speed, List<String> retired) implements Notification {
        OldPort {
            requireNonNull(name, "name");
        }
    }

    @EventType("port")
    record NewPort(Optional<String> alias, long speed, boolean up, String name, String site) implements Notification {}

    private static Everything everything() throws Exception {
        UUID uuid = new UUID(5, 6);
        return new Everything(
                true,
                'x',
                (byte) -8,
                (short) 300,
                -1,
                Long.MIN_VALUE,
                0.1f,
                Double.NaN,
                null,
                "na\u00efve \ud83d\udd14",
                BigInteger.TWO.pow(64),
                new BigDecimal("1.10"),
                State.DOWN,
                uuid,
                Instant.ofEpochSecond(7, 9),
                Duration.ofMillis(1500),
                LocalDate.of(2030, 1, 31),
                ZonedDateTime.parse("2030-01-31T08:00+01:00[Europe/Oslo]"),
                InetAddress.getByAddress("a-name", new byte[] {(byte) 192, 0, 2, 1}),
                Inet6Address.getByAddress(null, new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 10, 0, 0, 1}, -1),
                new byte[] {0, -1, 2},
                Optional.empty(),
                Arrays.asList(1L, null),
                Set.of(State.UP),
                new LinkedHashMap<>(new TreeMap<>(Map.of(1, new Drop(), 2, new Output(3)))),
                new int[][] {{1, 2}, {}},
                new Chain<>(uuid, new Chain<>(uuid, null)),
                Map.of("k", List.of(7L, "x")));
    }

    @Test
    void everyKindOfComponentSurvivesTheWire() throws Exception {
        assertThat(read(Everything.class, remote(everything())))
                .usingRecursiveComparison()
                .withEqualsForType(Double::equals, Double.class)
                .isEqualTo(everything());
    }

    @Test
    void everyKindOfComponentSurvivesAsJsonText() throws Exception {
        String text = Json.write(local(everything()).payload());

        Everything back = read(Everything.class, local(json("all", text)));

        assertThat(Json.write(local(back).payload())).isEqualTo(text);
        assertThat(text.replace('"', '\''))
                .contains(
                        "'exact':1.10",
                        "'big':18446744073709551616",
                        "'bytes':'AP8C'",
                        "'address':'192.0.2.1'",
                        "'maybe':null",
                        "'fine':'NaN'",
                        "'rough':0.1,",
                        "'actions':{'1':{'Drop':{}},'2':{'output-action':{'port':3}}}");
    }

    @Test
    void aRecordHasTheSamePayloadOnEveryMember() throws Exception {
        assertThat(remote(everything()).payload())
                .hasSize(28)
                .isEqualTo(local(everything()).payload());
    }

    @Test
    void twoVersionsOfARecordReadEachOther() {
        var old = new OldPort("eth0", 10, List.of("a"));
        var next = new NewPort(Optional.of("uplink"), 40, true, "eth1", "oslo");

        assertThat(read(NewPort.class, remote(old))).isEqualTo(new NewPort(Optional.empty(), 10, false, "eth0", null));
        assertThat(read(OldPort.class, remote(next))).isEqualTo(new OldPort("eth1", 40, null));
        assertThat(read(OldPort.class, local(next))).isEqualTo(new OldPort("eth1", 40, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'tiny':128}                          | at /tiny, 128 does not fit a byte
            {'whole':4294967295}                  | at /whole, 4294967295 does not fit an int
            {'whole':1.5}                         | at /whole, 1.5 does not fit an int
            {'large':9223372036854775808}         | at /large, 9223372036854775808 does not fit a long
            {'large':1e-999999999}                | does not fit a long
            {'large':'ten'}                       | at /large, expected a number, found "ten"
            {'rough':1e39}                        | does not fit a float
            {'fine':1e400}                        | at /fine, 1E+400 does not fit a double
            {'fine':1e-400}                       | does not fit a double
            {'fine':9007199254740993}             | does not fit a double
            {'big':1e999999999}                   | does not fit a BigInteger
            {'letter':'ab'}                       | at /letter, expected one character
            {'state':'SIDEWAYS'}                  | at /state, expected a constant of
            {'uuid':'1-2-3-4-5'}                  | at /uuid, expected
            {'address':'localhost'}               | at /address, expected an IP address, found "localhost"
            {'address':'1:2'}                     | at /address, expected an IP address
            {'bytes':'*'}                         | at /bytes, expected base64
            {'text':7}                            | at /text, expected a string, found 7
            {'outputs':{}}                        | at /outputs, expected an array, found an object
            {'outputs':[{},{'port':[]}]}          | at /outputs/1/port, expected a number, found an array
            {'action':{'Flood':{}}}               | one member out of [Drop, output-action], found "Flood"
            {'action':{'Drop':{},'x':{}}}         | found several
            {'byNumber':{'1':'a','01':'b'}}       | at /byNumber/01, an earlier key means the same
            """)
    void aValueThatDoesNotFitIsAnErrorNamingItsField(String payload, String message) {
        assertThatThrownBy(() -> read(Typed.class, remote(json("typed", payload))))
                .isInstanceOf(EventFormatException.class)
                .hasMessageStartingWith("Cannot read typed: ")
                .hasMessageContaining(message);
    }

    @Test
    void aNumberFitsWhateverItsSpelling() {
        Typed typed = read(
                Typed.class,
                local(json("typed", "{'whole':7.0,'large':'9007199254740993','fine':-0.0,'rough':3,'big':1e3}")));

        assertThat(typed)
                .extracting(Typed::whole, Typed::large, Typed::fine, Typed::rough, Typed::big)
                .containsExactly(7, 9007199254740993L, -0.0, 3f, BigInteger.valueOf(1000));
    }

    @Test
    void aConstructorThatRefusesIsReported() {
        assertThatThrownBy(() -> read(OldPort.class, remote(json("port", "{}"))))
                .isInstanceOf(EventFormatException.class)
                .hasMessageContaining("OldPort threw java.lang.NullPointerException: name");
    }

    @Test
    void aComponentWithNoJsonFormIsRefusedEvenWhenNull() {
        record Odd(Thread thread) implements Notification {}
        record Opaque(Object any) implements Notification {}

        assertThatThrownBy(() -> remote(new Odd(null)))
                .hasMessageContaining("at /thread, java.lang.Thread has no JSON form");
        assertThatThrownBy(() -> remote(new Opaque(List.of(State.UP))))
                .hasMessageContainingAll("at /any/0", "is not a JSON value");
    }

    @Test
    void aRecordWithVariableArgumentsSurvivesTheWire() {
        record Hops(String... names) implements Notification {}

        assertThat(read(Hops.class, remote(new Hops("a", "b"))).names()).containsExactly("a", "b");
    }
}
