package io.belfry.bench.harness;

import io.belfry.api.Notification;
import java.util.Base64;

/** What a controller hears from its switches. An event's type and values follow from its number, so that a listener can check them. */
public sealed interface NetworkEvent extends Notification
        permits PortStats, NetworkEvent.FlowRemoved, NetworkEvent.LinkChanged, NetworkEvent.PacketIn {
    /** A flow has ended. */
    record FlowRemoved(
            long sequence,
            String switchId,
            long cookie,
            String sourceMac,
            String targetMac,
            String sourceIp,
            String targetIp,
            long packets,
            long bytes)
            implements NetworkEvent {}

    /** A link has come up or gone down. */
    record LinkChanged(
            long sequence,
            String switchId,
            int port,
            String peerId,
            int peerPort,
            String peerMac,
            String reason,
            long timestamp)
            implements NetworkEvent {}

    /** A packet for which a switch has no flow. */
    @SuppressWarnings("ArrayRecordComponent") // Compared by its encoding.
    record PacketIn(long sequence, String switchId, int port, long cookie, String reason, byte[] payload)
            implements NetworkEvent {}

    long sequence();

    String switchId();

    /** Makes a new event. Of twenty, about eight are port statistics, five flows, two links and five packets, in no pattern. */
    static NetworkEvent numbered(long sequence) {
        long dice = Samples.scramble(sequence);
        long more = Samples.scramble(dice);
        String switchId = Samples.switchId(dice >>> 8);
        int port = (int) ((dice >>> 20) & 63);
        int kind = (int) (((dice & 0xFF) * 20) >>> 8);
        if (kind < 8) {
            return PortStats.of(sequence, (int) ((dice >>> 8) & (Samples.SWITCHES - 1)));
        }
        if (kind < 13) {
            return new FlowRemoved(
                    sequence,
                    switchId,
                    more,
                    Samples.mac(more),
                    Samples.mac(more >>> 16),
                    Samples.ip(more >>> 32),
                    Samples.ip(more >>> 48),
                    dice >>> 44,
                    dice >>> 34);
        }
        if (kind < 15) {
            return new LinkChanged(
                    sequence,
                    switchId,
                    port,
                    Samples.switchId(more),
                    (int) ((more >>> 20) & 63),
                    Samples.mac(more >>> 32),
                    more < 0 ? "loss of signal" : "carrier restored",
                    Samples.timestamp(sequence));
        }
        return new PacketIn(
                sequence, switchId, port, more, more < 0 ? "table miss" : "apply action", Samples.packet(dice >>> 32));
    }

    /** Reads what {@link #toText} wrote. */
    static NetworkEvent ofText(String text) {
        return EventCodec.decode(Base64.getDecoder().decode(text));
    }

    /** The body of a message in a queue that takes only text. */
    default String toText() {
        return Base64.getEncoder().encodeToString(EventCodec.encode(this));
    }
}
