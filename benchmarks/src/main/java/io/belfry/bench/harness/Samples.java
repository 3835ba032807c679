package io.belfry.bench.harness;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The texts and packets that events draw on. They are made once, so that making an event costs little beside publishing it. */
final class Samples {
    static final int SWITCHES = 1024;

    private static final int HOSTS = 4096;
    private static final int PACKETS = 4096;
    private static final int SMALLEST_PACKET = 64;
    private static final int LARGEST_PACKET = 2000;

    /** Seeded, so that each JVM has the same. */
    private static final Random RANDOM = new Random(1);

    private static final String[] SWITCH_IDS =
            texts(SWITCHES, number -> String.format(Locale.ROOT, PortStats.SWITCH_ID_FORMAT, number));
    private static final String[] DESCRIPTIONS = texts(
            SWITCHES,
            number -> String.format(
                    Locale.ROOT,
                    "Uplink of rack %d in hall %d to spine %d, %d Gbit/s, circuit %016X, transceiver %016X",
                    RANDOM.nextInt(400),
                    RANDOM.nextInt(9),
                    RANDOM.nextInt(32),
                    25 << RANDOM.nextInt(5),
                    RANDOM.nextLong(),
                    RANDOM.nextLong()));
    private static final String[] MACS =
            texts(HOSTS, number -> HexFormat.ofDelimiter(":").formatHex(bytes(6)));
    private static final String[] IPS =
            texts(HOSTS, number -> "10." + RANDOM.nextInt(256) + "." + RANDOM.nextInt(256) + "." + RANDOM.nextInt(256));
    private static final byte[][] PAYLOADS = IntStream.range(0, PACKETS)
            .mapToObj(number -> bytes(RANDOM.nextInt(SMALLEST_PACKET, LARGEST_PACKET + 1)))
            .toArray(byte[][]::new);

    private Samples() {}

    /** Bits that look random, and are the same for the same number. */
    static long scramble(long number) {
        // SplitMix64. SplittableRandom gives the same, and allocates.
        long bits = number + 0x9E37_79B9_7F4A_7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D0_49BB_1331_11EBL;
        return bits ^ (bits >>> 31);
    }

    static long timestamp(long sequence) {
        return 1_700_000_000_000L + sequence / 10;
    }

    static String switchId(long dice) {
        return SWITCH_IDS[(int) (dice & (SWITCHES - 1))];
    }

    static String description(long dice) {
        return DESCRIPTIONS[(int) (dice & (SWITCHES - 1))];
    }

    static String mac(long dice) {
        return MACS[(int) (dice & (HOSTS - 1))];
    }

    static String ip(long dice) {
        return IPS[(int) (dice & (HOSTS - 1))];
    }

    static byte[] packet(long dice) {
        return PAYLOADS[(int) (dice & (PACKETS - 1))];
    }

    private static String[] texts(int count, IntFunction<String> each) {
        return IntStream.range(0, count).mapToObj(each).toArray(String[]::new);
    }

    private static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
