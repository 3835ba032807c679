package io.belfry.topic.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.state.EntryMark;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs marks with the shard's secret, so that any member can tell a forged one. Safe for any thread. */
public final class Markers {
    private static final byte VERSION = 1;
    private static final int SIGNED_BYTES = 1 + 3 * Long.BYTES;

    /** A multiple of three, so that Base64 has no spare bit that could be changed unnoticed. */
    private static final int BYTES = 42;

    private static final int LENGTH = BYTES / 3 * 4;
    private static final String ALGORITHM = "HmacSHA256";

    private final byte[] secret;
    private final Mac mac;

    Markers(byte[] secret) {
        this.secret = secret;
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM + ".", e);
        }
    }

    boolean uses(byte[] other) {
        return Arrays.equals(secret, other);
    }

    String write(String topic, EntryMark mark) {
        return Base64.getUrlEncoder().encodeToString(signed(topic, mark));
    }

    public EntryMark read(String topic, String marker) {
        byte[] bytes = decode(marker);
        if (bytes.length == BYTES) {
            ByteBuffer in = ByteBuffer.wrap(bytes).position(1);
            EntryMark mark = new EntryMark(in.getLong(), in.getLong(), in.getLong());
            if (MessageDigest.isEqual(bytes, signed(topic, mark))) {
                return mark;
            }
        }
        throw new QueueException(
                Reason.INVALID_MARKER, TopicChecks.shown(marker) + " is not a marker of " + topic + ".");
    }

    /** Like {@link #read}, for one that names a lease. */
    public EntryMark readLeased(String topic, String marker) {
        EntryMark mark = read(topic, marker);
        if (mark.receive() == 0) {
            throw new QueueException(
                    Reason.INVALID_MARKER, "That marker is from a peek, which leases nothing. List the entry first.");
        }
        return mark;
    }

    private static byte[] decode(String marker) {
        try {
            return marker.length() == LENGTH ? Base64.getUrlDecoder().decode(marker) : new byte[0];
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }

    private synchronized byte[] signed(String topic, EntryMark mark) {
        ByteBuffer out = ByteBuffer.allocate(BYTES)
                .put(VERSION)
                .putLong(mark.incarnation())
                .putLong(mark.position())
                .putLong(mark.receive());
        mac.update(out.array(), 0, SIGNED_BYTES);
        return out.put(mac.doFinal(topic.getBytes(UTF_8)), 0, BYTES - SIGNED_BYTES)
                .array();
    }
}
