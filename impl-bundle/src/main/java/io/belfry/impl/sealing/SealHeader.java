package io.belfry.impl.sealing;

import io.belfry.dispatcher.internal.wire.FrameHeader;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How every sealed message begins. The two random numbers name a seal, and each is used for one seal only.
 *
 * @param salt chosen by the member that sends under the seal, which thus never repeats a key
 * @param challenge chosen by the member that receives, which thus never accepts an earlier seal
 */
record SealHeader(byte version, byte kind, UUID salt, UUID challenge) {
    static final int BYTES = 36;
    static final byte VERSION = 1;

    /** Asks for a challenge. */
    static final byte HELLO = 1;

    /** Answers a hello with its salt and a challenge. */
    static final byte WELCOME = 2;

    static final byte FRAME = 3;

    private static final short MAGIC = (short) FrameHeader.SEALED_MAGIC;

    SealHeader(byte kind, UUID salt, UUID challenge) {
        this(VERSION, kind, salt, challenge);
    }

    /** Nothing for bytes that make no claim to be sealed. */
    static @Nullable SealHeader of(byte[] message) {
        ByteBuffer in = ByteBuffer.wrap(message);
        if (message.length < BYTES || in.getShort() != MAGIC) {
            return null;
        }
        return new SealHeader(
                in.get(), in.get(), new UUID(in.getLong(), in.getLong()), new UUID(in.getLong(), in.getLong()));
    }

    ByteBuffer writeTo(ByteBuffer out) {
        return out.putShort(MAGIC)
                .put(version)
                .put(kind)
                .putLong(salt.getMostSignificantBits())
                .putLong(salt.getLeastSignificantBits())
                .putLong(challenge.getMostSignificantBits())
                .putLong(challenge.getLeastSignificantBits());
    }
}
