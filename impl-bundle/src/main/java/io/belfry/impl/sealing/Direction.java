package io.belfry.impl.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/**
 * From one member to another. Every tag and key depends on the names and their order, so nothing that was made for one
 * direction holds in another.
 */
record Direction(String cluster, String from, String to, List<SecretKey> secrets) {
    static final int GREETING_BYTES = SealHeader.BYTES + 32;

    /** A hello or a welcome: the heading, and its HMAC. */
    byte[] sign(SealHeader heading) {
        return heading.writeTo(ByteBuffer.allocate(GREETING_BYTES))
                .put(mac(secrets.get(0), heading))
                .array();
    }

    boolean isSigned(SealHeader heading, byte[] greeting) {
        if (greeting.length != GREETING_BYTES) {
            return false;
        }
        byte[] tag = Arrays.copyOfRange(greeting, SealHeader.BYTES, GREETING_BYTES);
        return secrets.stream().anyMatch(secret -> MessageDigest.isEqual(mac(secret, heading), tag));
    }

    /** The kind is part of what is hashed, so no greeting's tag is ever a key. */
    Seal seal(SecretKey secret, UUID salt, UUID challenge) {
        SealHeader heading = new SealHeader(SealHeader.FRAME, salt, challenge);
        return new Seal(heading, new SecretKeySpec(mac(secret, heading), "AES"));
    }

    private byte[] mac(SecretKey secret, SealHeader heading) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(secret);
            mac.update(heading.writeTo(ByteBuffer.allocate(SealHeader.BYTES)).array());
            for (String name : List.of(cluster, from, to)) {
                byte[] bytes = name.getBytes(UTF_8);
                mac.update(
                        ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
                mac.update(bytes);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM lacks HMAC-SHA256.", e);
        }
    }
}
