package io.belfry.topic.segment;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The header before an entry's payload. It has its own checksum, which also covers the topic and position, so that a replica
 * with a damaged payload still makes the same decisions as the others.
 *
 * @param time the log's, when it was appended
 * @param key the hash of the entry's key, or 0. The length's highest bit says that it follows the header.
 */
record EntryHeader(int length, long time, int payloadChecksum, long key) {
    static final int BYTES = 20;

    private static final int CHECKED_BYTES = BYTES - Integer.BYTES;

    /** Gives bytes from an offset within the header. They are asked for in order. */
    interface Source {
        byte[] read(int offset, int length) throws IOException;
    }

    static int sizeWith(long key) {
        return key == 0 ? BYTES : BYTES + Long.BYTES;
    }

    static EntryHeader read(Segment segment, long position, Source source) throws IOException {
        byte[] bytes = source.read(0, BYTES);
        long key =
                bytes[0] < 0 ? ByteBuffer.wrap(source.read(BYTES, Long.BYTES)).getLong() : 0;
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.getInt(CHECKED_BYTES) != checksum(segment, position, bytes, key) || (bytes[0] < 0 && key == 0)) {
            throw new SegmentDamage(segment, "the checksum of the header of entry " + position + " is wrong");
        }
        return new EntryHeader(in.getInt() & Integer.MAX_VALUE, in.getLong(), in.getInt(), key);
    }

    int size() {
        return sizeWith(key);
    }

    StoredEntry with(byte[] payload) {
        return new StoredEntry(payload, payloadChecksum, key);
    }

    byte[] encode(Segment segment, long position) {
        ByteBuffer out = ByteBuffer.allocate(size())
                .putInt(key == 0 ? length : length | Integer.MIN_VALUE)
                .putLong(time)
                .putInt(payloadChecksum);
        out.putInt(checksum(segment, position, out.array(), key));
        return (key == 0 ? out : out.putLong(key)).array();
    }

    private static int checksum(Segment segment, long position, byte[] header, long key) {
        ByteBuffer checked = ByteBuffer.allocate(3 * Long.BYTES + CHECKED_BYTES)
                .putLong(segment.topic)
                .putLong(position)
                .put(header, 0, CHECKED_BYTES);
        CRC32C crc = new CRC32C();
        crc.update((key == 0 ? checked : checked.putLong(key)).flip());
        return (int) crc.getValue();
    }
}
