package io.belfry.bench.harness;

import io.belfry.api.Notification;
import java.util.Locale;
import java.util.stream.IntStream;

/** The event of every scenario. Its values take 200 bytes, with the lengths of its two strings. */
public record PortStats(
        long sequence, String switchId, int port, long timestamp, long rxBytes, long txBytes, String description)
        implements Notification {

    /** Successive events come from so many switches in turn. */
    public static final int SWITCHES = 64;

    public static final String SWITCH_ID_FORMAT = "openflow:%010d";

    private static final String[] SWITCH_IDS = perSwitch(SWITCH_ID_FORMAT);
    private static final String[] DESCRIPTIONS = perSwitch("Uplink of the top-of-rack switch in rack %02d to the"
            + " spine, 100 Gbit/s over single-mode fibre, full duplex, forward error correction enabled.");

    /** Makes a new event whose values all follow from its number, so that a listener can check them. */
    public static PortStats numbered(long sequence) {
        int source = (int) (sequence % SWITCHES);
        return new PortStats(
                sequence,
                SWITCH_IDS[source],
                (int) (sequence % 48),
                1_700_000_000_000L + sequence,
                sequence * 1_500,
                sequence * 900,
                DESCRIPTIONS[source]);
    }

    /** Reads what {@link #toText} wrote. */
    public static PortStats ofText(String text) {
        String[] values = text.split(";", -1);
        return new PortStats(
                Long.parseLong(values[0]),
                values[1],
                Integer.parseInt(values[2]),
                Long.parseLong(values[3]),
                Long.parseLong(values[4]),
                Long.parseLong(values[5]),
                values[6]);
    }

    /** The body of a message in a queue. */
    public String toText() {
        return sequence + ";" + switchId + ";" + port + ";" + timestamp + ";" + rxBytes + ";" + txBytes + ";"
                + description;
    }

    private static String[] perSwitch(String format) {
        return IntStream.range(0, SWITCHES)
                .mapToObj(number -> String.format(Locale.ROOT, format, number))
                .toArray(String[]::new);
    }
}
