package io.belfry.topic.segment;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The header before an entry's payload. It has its own checksum, which also covers the topic and position, so that a replica with a damaged
 * payload still makes the same decisions as the others.
 *
 * @param time the log's, when it was appended
 */
record EntryHeader(int length, long time, int payloadChecksum) {
    static final int BYTES = 20;
    private static final int CHECKED_BYTES = BYTES - Integer.BYTES;

    static EntryHeader decode(Segment segment, long position, byte[] bytes) throws SegmentDamage {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.getInt(CHECKED_BYTES) != checksum(segment, position, bytes)) {
            throw new SegmentDamage(segment, "the checksum of the header of entry " + position + " is wrong");
        }
        return new EntryHeader(in.getInt(), in.getLong(), in.getInt());
    }

    byte[] encode(Segment segment, long position) {
        ByteBuffer out = ByteBuffer.allocate(BYTES).putInt(length).putLong(time).putInt(payloadChecksum);
        return out.putInt(checksum(segment, position, out.array())).array();
    }

    private static int checksum(Segment segment, long position, byte[] header) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(2 * Long.BYTES + CHECKED_BYTES)
                .putLong(segment.topic)
                .putLong(position)
                .put(header, 0, CHECKED_BYTES)
                .array());
        return (int) crc.getValue();
    }
}
