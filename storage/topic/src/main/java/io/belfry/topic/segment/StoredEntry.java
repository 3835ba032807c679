package io.belfry.topic.segment;

import io.belfry.api.queue.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * An entry's bytes, with the checksum that they had when they were first appended.
 *
 * @param key the hash of its key, or 0
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredEntry(byte[] bytes, int checksum, long key) {
    private static final int PREFIX_BYTES = 3 * Long.BYTES;

    /** Puts the time and the id before an encoded message. */
    public static StoredEntry of(long wallMillis, UUID id, byte[] content) {
        byte[] bytes = ByteBuffer.allocate(PREFIX_BYTES + content.length)
                .putLong(wallMillis)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .put(content)
                .array();
        return new StoredEntry(bytes, checksumOf(bytes), MessageCodec.keyHash(content));
    }

    /** From the {@link #bytes} of one on another shard or member. */
    public static StoredEntry parse(byte[] bytes) throws IOException {
        if (!MessageCodec.isWellFormed(bytes, PREFIX_BYTES)) {
            throw new IOException("an entry is not one");
        }
        return new StoredEntry(bytes, checksumOf(bytes), MessageCodec.keyHash(bytes, PREFIX_BYTES));
    }

    /** What an encoded message takes in a segment. */
    public static int storedSize(byte[] content) {
        return EntryHeader.sizeWith(MessageCodec.keyHash(content)) + PREFIX_BYTES + content.length;
    }

    public int storedSize() {
        return EntryHeader.sizeWith(key) + bytes.length;
    }

    public boolean isIntact() {
        return checksumOf(bytes) == checksum && MessageCodec.isWellFormed(bytes, PREFIX_BYTES);
    }

    public Instant pushed() {
        return Instant.ofEpochMilli(pushedMillis());
    }

    long pushedMillis() {
        return ByteBuffer.wrap(bytes).getLong();
    }

    public UUID id() {
        ByteBuffer in = ByteBuffer.wrap(bytes).position(Long.BYTES);
        return new UUID(in.getLong(), in.getLong());
    }

    public Message message() {
        return MessageCodec.decode(ByteBuffer.wrap(bytes).position(PREFIX_BYTES));
    }

    private static int checksumOf(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
