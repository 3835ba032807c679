package io.belfry.bench.harness;

/** A port's counters. The scenarios that filter or share by switch publish only these. */
public record PortStats(
        long sequence, String switchId, int port, long timestamp, long rxBytes, long txBytes, String description)
        implements NetworkEvent {
    /** Those of {@link #numbered} come from so many switches in turn. */
    public static final int SWITCHES = 64;

    public static final String SWITCH_ID_FORMAT = "openflow:%010d";

    public static PortStats numbered(long sequence) {
        return of(sequence, (int) (sequence % SWITCHES));
    }

    static PortStats of(long sequence, int source) {
        long dice = Samples.scramble(~sequence);
        return new PortStats(
                sequence,
                Samples.switchId(source),
                (int) (dice & 63),
                Samples.timestamp(sequence),
                dice >>> 22,
                (dice << 20) >>> 22,
                Samples.description(source));
    }
}
