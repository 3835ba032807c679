package io.belfry.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.bench.harness.NetworkEvent.FlowRemoved;
import io.belfry.bench.harness.NetworkEvent.LinkChanged;
import io.belfry.bench.harness.NetworkEvent.PacketIn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/** The peers' encoding: written by hand, by position, with no names and no reflection. */
public final class EventCodec {
    /** No event takes more. */
    public static final int ROOM = 2200;

    private static final ThreadLocal<ByteBuffer> SCRATCH = ThreadLocal.withInitial(() -> ByteBuffer.allocate(ROOM));

    private EventCodec() {}

    @SuppressWarnings("ByteBufferBackingArray") // Allocated here.
    public static byte[] encode(NetworkEvent event) {
        ByteBuffer out = SCRATCH.get().clear();
        encode(event, out);
        return Arrays.copyOf(out.array(), out.position());
    }

    public static void encode(NetworkEvent event, ByteBuffer out) {
        put(out.putLong(event.sequence()), event.switchId());
        if (event instanceof PortStats stats) {
            put(
                    out.put((byte) 0)
                            .putInt(stats.port())
                            .putLong(stats.timestamp())
                            .putLong(stats.rxBytes())
                            .putLong(stats.txBytes()),
                    stats.description());
        } else if (event instanceof FlowRemoved flow) {
            put(out.put((byte) 1).putLong(flow.cookie()), flow.sourceMac());
            put(out, flow.targetMac());
            put(out, flow.sourceIp());
            put(out, flow.targetIp());
            out.putLong(flow.packets()).putLong(flow.bytes());
        } else if (event instanceof LinkChanged link) {
            put(out.put((byte) 2).putInt(link.port()), link.peerId());
            put(out.putInt(link.peerPort()), link.peerMac());
            put(out, link.reason());
            out.putLong(link.timestamp());
        } else if (event instanceof PacketIn packet) {
            put(out.put((byte) 3).putInt(packet.port()).putLong(packet.cookie()), packet.reason());
            out.putShort((short) packet.payload().length).put(packet.payload());
        }
    }

    public static NetworkEvent decode(byte[] bytes) {
        return decode(ByteBuffer.wrap(bytes), bytes);
    }

    /** Decodes the events that follow each other in the first bytes of an array. */
    public static void decodeEach(byte[] bytes, int length, Consumer<NetworkEvent> listener) {
        for (ByteBuffer in = ByteBuffer.wrap(bytes, 0, length); in.hasRemaining(); ) {
            listener.accept(decode(in, bytes));
        }
    }

    private static NetworkEvent decode(ByteBuffer in, byte[] all) {
        long sequence = in.getLong();
        String switchId = text(in, all);
        return switch (in.get()) {
            case 0 ->
                new PortStats(sequence, switchId, in.getInt(), in.getLong(), in.getLong(), in.getLong(), text(in, all));
            case 1 ->
                new FlowRemoved(
                        sequence,
                        switchId,
                        in.getLong(),
                        text(in, all),
                        text(in, all),
                        text(in, all),
                        text(in, all),
                        in.getLong(),
                        in.getLong());
            case 2 ->
                new LinkChanged(
                        sequence,
                        switchId,
                        in.getInt(),
                        text(in, all),
                        in.getInt(),
                        text(in, all),
                        text(in, all),
                        in.getLong());
            default -> new PacketIn(sequence, switchId, in.getInt(), in.getLong(), text(in, all), bytes(in));
        };
    }

    private static void put(ByteBuffer out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.putShort((short) bytes.length).put(bytes);
    }

    private static String text(ByteBuffer in, byte[] all) {
        int length = in.getShort();
        int start = in.position();
        in.position(start + length);
        return new String(all, start, length, UTF_8);
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] bytes = new byte[in.getShort()];
        in.get(bytes);
        return bytes;
    }
}
