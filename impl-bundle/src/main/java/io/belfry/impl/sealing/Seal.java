package io.belfry.impl.sealing;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import org.jspecify.annotations.Nullable;

/** One AES-GCM key for one direction. A frame's number is its nonce. For one thread at a time. */
final class Seal {
    private static final int TAG_BYTES = 16;
    private static final int NONCE_BYTES = 12;
    private static final int CLEAR_BYTES = SealHeader.BYTES + Long.BYTES;

    static final int OVERHEAD = CLEAR_BYTES + TAG_BYTES;

    private final SealHeader heading;
    private final SecretKey key;
    private final Cipher cipher;

    /** The highest number that was sent, or taken. */
    private long last;

    Seal(SealHeader heading, SecretKey key) {
        this.heading = heading;
        this.key = key;
        try {
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM lacks AES-GCM.", e);
        }
    }

    SealHeader heading() {
        return heading;
    }

    byte[] encrypt(byte[] frame) {
        long number = ++last;
        byte[] sealed = heading.writeTo(ByteBuffer.allocate(frame.length + OVERHEAD))
                .putLong(number)
                .array();
        try {
            prepare(Cipher.ENCRYPT_MODE, number, sealed);
            cipher.doFinal(frame, 0, frame.length, sealed, CLEAR_BYTES);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A frame could not be sealed.", e);
        }
    }

    /** Nothing unless every byte is as it was sealed with this key. */
    byte @Nullable [] decrypt(byte[] sealed) {
        if (sealed.length < OVERHEAD) {
            return null;
        }
        try {
            prepare(Cipher.DECRYPT_MODE, numberOf(sealed), sealed);
            return cipher.doFinal(sealed, CLEAR_BYTES, sealed.length - CLEAR_BYTES);
        } catch (AEADBadTagException e) {
            return null;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A frame could not be opened.", e);
        }
    }

    /** Notes a frame that has been decrypted, and returns whether it is later than all before it. */
    boolean advanceTo(byte[] sealed) {
        long number = numberOf(sealed);
        boolean later = number > last;
        last = Math.max(last, number);
        return later;
    }

    private static long numberOf(byte[] sealed) {
        return ByteBuffer.wrap(sealed).getLong(SealHeader.BYTES);
    }

    private void prepare(int mode, long number, byte[] sealed) throws GeneralSecurityException {
        byte[] nonce = ByteBuffer.allocate(NONCE_BYTES).putLong(number).array();
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
        cipher.updateAAD(sealed, 0, CLEAR_BYTES);
    }
}
