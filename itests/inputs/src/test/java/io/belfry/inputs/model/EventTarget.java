package io.belfry.inputs.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.EventType;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Priority;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventFormatException;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.EventLine;
import io.belfry.model.internal.EventReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** An event's bytes, read as JSON and as a record with every kind of component. */
public final class EventTarget implements FuzzTarget {
    static final Map<String, Object> JSON = Map.of(
            "text", "blå 🔔",
            "numbers", List.of(1, -300, 1L << 40, BigInteger.TEN.pow(30), new BigDecimal("0.10"), (short) 2, 0.5f),
            "inner", Map.of("up", true, "none", Arrays.asList(null, List.of())));

    sealed interface Medium {
        record Fibre(double loss) implements Medium {}

        record Copper(char pair) implements Medium {}
    }

    record Port(int number, Optional<Medium> medium, Set<Priority> queues) {}

    @EventType("everything")
    record Everything(
            String name,
            long count,
            BigInteger large,
            BigDecimal exact,
            float share,
            Instant at,
            Duration took,
            UUID id,
            InetAddress address,
            List<Port> ports,
            Map<Integer, LocalDate> days,
            List<byte[]> blobs,
            Object any)
            implements Notification {}

    private final EventReader<Everything> typed =
            EventReader.of(Everything.class, getClass().getClassLoader());
    private final EventReader<JsonNotification> plain =
            EventReader.of(JsonNotification.class, getClass().getClassLoader());
    private final CompiledFilter filter = CompiledFilter.compile(NotificationFilter.builder()
            .payload("/ports/0/number", "[0-9]")
            .context("text", "b")
            .build());

    @Override
    public List<byte[]> seeds() {
        var ports = List.of(
                new Port(1, Optional.of(new Medium.Fibre(0.25)), Set.of(Priority.HIGH)),
                new Port(2, Optional.of(new Medium.Copper('a')), Set.of()));
        var everything = new Everything(
                "half \uD800",
                -7,
                BigInteger.TWO.pow(70),
                new BigDecimal("1.5E+9"),
                0.1f,
                Instant.EPOCH,
                Duration.ofMillis(1500),
                new UUID(1, 2),
                InetAddress.getLoopbackAddress(),
                ports,
                Map.of(1, LocalDate.EPOCH),
                List.of(new byte[] {1, 2}),
                JSON);
        return List.of(encode(everything, Map.of()), encode(JsonNotification.of("everything", JSON), JSON));
    }

    @Override
    public boolean accepts(byte[] input) {
        BrokerEvent event = received(input);
        filter.matches(event);
        filter.mismatch(event);
        EventKey.at("/any").hash(event);
        Everything asRecord;
        try {
            asRecord = typed.read(event);
        } catch (EventFormatException e) {
            asRecord = null;
        }
        if (asRecord != null) {
            BrokerEvent again = received(encode(asRecord, Map.of()));
            assertEquals(asRecord.ports(), typed.read(again).ports());
            assertEquals(asRecord.name(), typed.read(again).name());
            assertEquals(asRecord.exact(), typed.read(again).exact());
        }
        JsonNotification json;
        String line;
        try {
            json = plain.read(event);
            line = EventLine.of(event.viewWith(json));
        } catch (EventFormatException e) {
            return Texts.refused(e);
        }
        assertEquals(json, plain.read(received(encode(json, event.context()))));
        assertTrue(line.chars().noneMatch(Character::isISOControl));
        return true;
    }

    /** A number of a few bytes can stand for 10,000 digits. */
    @Override
    public long allowance(int bytes) {
        return (4 << 20) + 2048L * bytes;
    }

    private static BrokerEvent received(byte[] bytes) {
        return BrokerEvent.received(bytes, Priority.NORMAL, Guarantee.AT_MOST_ONCE, bytes.length);
    }

    private static byte[] encode(Notification notification, Map<String, ?> context) {
        var properties = MessageProperties.builder().context(context).build();
        return BrokerEvent.of(notification, properties, "node-1", 1, 2, 3).encode(EventLimits.MAX);
    }
}
