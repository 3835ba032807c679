package io.belfry.bench.harness;

import io.belfry.api.Notification;
import java.util.Locale;
import java.util.stream.IntStream;

/** The event of every scenario. Its values take 200 bytes, with the lengths of its two strings. */
public record PortStats(
        long sequence, String switchId, int port, long timestamp, long rxBytes, long txBytes, String description)
        implements Notification {

    private static final int SWITCHES = 64;
    private static final String[] SWITCH_IDS = perSwitch("openflow:%010d");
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

    private static String[] perSwitch(String format) {
        return IntStream.range(0, SWITCHES)
                .mapToObj(number -> String.format(Locale.ROOT, format, number))
                .toArray(String[]::new);
    }
}
