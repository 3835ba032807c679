package io.belfry.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.bench.harness.PortStats;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** The peers' encoding: written by hand, by position, with no names and no reflection. */
final class PortStatsCodec {
    private static final int FIXED_BYTES = 4 * Long.BYTES + Integer.BYTES + 2 * Short.BYTES;

    private PortStatsCodec() {}

    static byte[] encode(PortStats event) {
        byte[] switchId = event.switchId().getBytes(UTF_8);
        byte[] description = event.description().getBytes(UTF_8);
        return put(
                        ByteBuffer.allocate(FIXED_BYTES + switchId.length + description.length),
                        event,
                        switchId,
                        description)
                .array();
    }

    static void encode(PortStats event, ByteBuffer out) {
        put(out, event, event.switchId().getBytes(UTF_8), event.description().getBytes(UTF_8));
    }

    private static ByteBuffer put(ByteBuffer out, PortStats event, byte[] switchId, byte[] description) {
        return out.putLong(event.sequence())
                .putShort((short) switchId.length)
                .put(switchId)
                .putInt(event.port())
                .putLong(event.timestamp())
                .putLong(event.rxBytes())
                .putLong(event.txBytes())
                .putShort((short) description.length)
                .put(description);
    }

    static PortStats decode(byte[] bytes) {
        return decode(ByteBuffer.wrap(bytes), bytes);
    }

    /** Decodes the events that follow each other in the first bytes of an array. */
    static void decodeEach(byte[] bytes, int length, Consumer<PortStats> listener) {
        for (ByteBuffer in = ByteBuffer.wrap(bytes, 0, length); in.hasRemaining(); ) {
            listener.accept(decode(in, bytes));
        }
    }

    private static PortStats decode(ByteBuffer in, byte[] bytes) {
        return new PortStats(
                in.getLong(), text(in, bytes), in.getInt(), in.getLong(), in.getLong(), in.getLong(), text(in, bytes));
    }

    private static String text(ByteBuffer in, byte[] bytes) {
        int length = in.getShort();
        int start = in.position();
        in.position(start + length);
        return new String(bytes, start, length, UTF_8);
    }
}
