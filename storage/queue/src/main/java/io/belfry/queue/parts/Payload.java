package io.belfry.queue.parts;

import io.belfry.api.queue.Message;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.UUID;
import java.util.zip.CRC32C;

/** An entry's bytes, with the checksum that they had when they were first appended. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Payload(byte[] bytes, int checksum) {
    private static final int PREFIX_BYTES = 3 * Long.BYTES;

    /** Puts the time and the id before an encoded message. */
    public static Payload of(long wallMillis, UUID id, byte[] content) {
        byte[] bytes = ByteBuffer.allocate(PREFIX_BYTES + content.length)
                .putLong(wallMillis)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .put(content)
                .array();
        return new Payload(bytes, checksumOf(bytes));
    }

    /** What an encoded message takes in a part. */
    public static int storedSize(byte[] content) {
        return Header.BYTES + PREFIX_BYTES + content.length;
    }

    public int storedSize() {
        return Header.BYTES + bytes.length;
    }

    public boolean isIntact() {
        return checksumOf(bytes) == checksum && Content.isWellFormed(bytes, PREFIX_BYTES);
    }

    public Instant pushed() {
        return Instant.ofEpochMilli(ByteBuffer.wrap(bytes).getLong());
    }

    public UUID id() {
        ByteBuffer in = ByteBuffer.wrap(bytes).position(Long.BYTES);
        return new UUID(in.getLong(), in.getLong());
    }

    public Message message() {
        return Content.decode(ByteBuffer.wrap(bytes).position(PREFIX_BYTES));
    }

    private static int checksumOf(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
