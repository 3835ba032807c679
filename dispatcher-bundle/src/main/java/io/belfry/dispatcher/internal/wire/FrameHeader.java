package io.belfry.dispatcher.internal.wire;

import io.belfry.api.admin.Counter;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * The header of what a provider carries. The magic, the version's place and the trailing checksum are the same in
 * every version.
 *
 * @param route a hash of the cluster's, the sender's and the receiver's names
 * @param incarnation new at each start of the sender's broker
 * @param senderLink the id of the sender's end of the link
 * @param receiverLink the id of the receiver's end as the sender knows it, or zero
 * @param position the total {@link #charge} of the frames that were sent before this one
 * @param firstSegment the number of the body's first at-least-once segment, or zero for a plain body
 * @param wantsAnswer whether the receiver should acknowledge at once
 */
public record FrameHeader(
        long route,
        long incarnation,
        long senderLink,
        long receiverLink,
        long position,
        Ack ack,
        long firstSegment,
        boolean wantsAnswer) {

    /** More than a header and checksum can take. */
    public static final int OVERHEAD = 96;

    /** Starts an encrypted message in place of the usual magic, so that a member without keys can report why it cannot read it. */
    public static final int SEALED_MAGIC = 0xBE5E;

    private static final int MAGIC = 0xBE1F;
    private static final int VERSION = 1;
    private static final int CHECKSUM_BYTES = 4;

    /** Charging small frames as if they were this large lets one window bound both bytes and frames. */
    private static final int MIN_CHARGE = 4096;

    /** What a frame takes of the link's window. One without a body takes nothing. */
    public static int charge(int bodyBytes) {
        return bodyBytes == 0 ? 0 : Math.max(MIN_CHARGE, bodyBytes + OVERHEAD);
    }

    public static long route(String cluster, String sender, String receiver) {
        String names = cluster + "/" + sender + "/" + receiver;
        return UUID.nameUUIDFromBytes(names.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
    }

    public byte[] encode(FrameWriter body) {
        FrameWriter head = new FrameWriter()
                .fixed(MAGIC, 2)
                .fixed(VERSION, 1)
                .fixed(route, 8)
                .fixed(incarnation, 8)
                .fixed(senderLink, 8)
                .fixed(receiverLink, 8)
                .number(position)
                .number(ack.position())
                .number(ack.nextSegment())
                .number(ack.firstHeld())
                .number(firstSegment)
                .flag(wantsAnswer);
        int end = head.size() + body.size();
        byte[] frame = new byte[end + CHECKSUM_BYTES];
        System.arraycopy(head.array(), 0, frame, 0, head.size());
        System.arraycopy(body.array(), 0, frame, head.size(), body.size());
        System.arraycopy(
                head.clear().fixed(checksum(frame, end), CHECKSUM_BYTES).array(), 0, frame, end, CHECKSUM_BYTES);
        return frame;
    }

    /** Checks a frame's checksum, and returns a reader for {@link #read} and then the body. */
    public static FrameReader open(byte[] frame) {
        int end = frame.length - CHECKSUM_BYTES;
        if (end < 0 || new FrameReader(frame, end, frame.length).fixed(CHECKSUM_BYTES) != checksum(frame, end)) {
            throw end > 0 && new FrameReader(frame, 0, 2).fixed(2) == SEALED_MAGIC
                    ? new WireException(
                            Counter.FRAMES_FOREIGN, "it has keys, and this member has none in its setting keys")
                    : new WireException("its checksum is wrong");
        }
        return new FrameReader(frame, 0, end);
    }

    public static FrameHeader read(FrameReader in, long expectedRoute) {
        if (in.fixed(2) != MAGIC) {
            throw new WireException("it is not one of Belfry's");
        }
        long version = in.fixed(1);
        if (version != VERSION) {
            throw new WireException(
                    Counter.FRAMES_UNKNOWN_VERSION,
                    "it speaks version " + version + " of the wire format, and this member speaks " + VERSION);
        }
        if (in.fixed(8) != expectedRoute) {
            throw new WireException(
                    Counter.FRAMES_FOREIGN, "it belongs to another cluster, or knows the members by other names");
        }
        return new FrameHeader(
                expectedRoute,
                in.fixed(8),
                in.fixed(8),
                in.fixed(8),
                in.number(),
                new Ack(in.number(), in.number(), in.number()),
                in.number(),
                in.flag());
    }

    private static long checksum(byte[] frame, int end) {
        CRC32C crc = new CRC32C();
        crc.update(frame, 0, end);
        return crc.getValue();
    }
}
