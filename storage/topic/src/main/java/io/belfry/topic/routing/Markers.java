package io.belfry.topic.routing;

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

/** Signs marks with the cluster's secret, so that any member can tell a forged one. Safe for any thread. */
public final class Markers {
    private static final int SIGNATURE_BYTES = 16;
    private static final int LEAST_NUMBERS = 3;
    private static final int LONGEST = 512;
    private static final String ALGORITHM = "HmacSHA256";

    /** A marker of a consumer's entry. */
    public record Signed(int partition, EntryMark mark) {}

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

    String write(String consumer, int partition, EntryMark mark) {
        return encode(consumer, partition, new long[] {mark.incarnation(), mark.position(), mark.receive()});
    }

    public Signed read(String consumer, String marker) {
        byte[] bytes = verified(consumer, marker);
        long[] numbers = numbersIn(bytes);
        return new Signed(bytes[0] - 1, new EntryMark(numbers[0], numbers[1], numbers[2]));
    }

    /** Like {@link #read}, for one that names a lease. */
    public Signed readLeased(String consumer, String marker) {
        Signed signed = read(consumer, marker);
        if (signed.mark().receive() == 0) {
            throw new QueueException(
                    Reason.INVALID_MARKER, "That marker is from a peek, which leases nothing. List the entry first.");
        }
        return signed;
    }

    /** The marker of a reader without a consumer: the topic's incarnation, and the last position that it has read in each partition. */
    String writePlace(String topic, long[] place) {
        return encode(asLog(topic), 0, Arrays.copyOf(place, Math.max(LEAST_NUMBERS, place.length)));
    }

    long[] readPlace(String topic, String marker) {
        return numbersIn(verified(asLog(topic), marker));
    }

    /** A reader's marker is none of the default consumer's, though that has the topic's name. */
    private static String asLog(String topic) {
        return topic + " (as a log)";
    }

    private String encode(String subject, int partition, long[] numbers) {
        return Base64.getUrlEncoder().encodeToString(signed(subject, partition, numbers));
    }

    private byte[] verified(String subject, String marker) {
        byte[] bytes = decode(marker);
        if (bytes.length < lengthWith(LEAST_NUMBERS)
                || !MessageDigest.isEqual(bytes, signed(subject, bytes[0] - 1, numbersIn(bytes)))) {
            throw new QueueException(
                    Reason.INVALID_MARKER, TopicChecks.shown(marker) + " is not a marker of " + subject + ".");
        }
        return bytes;
    }

    private static byte[] decode(String marker) {
        try {
            return marker.length() <= LONGEST ? Base64.getUrlDecoder().decode(marker) : new byte[0];
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }

    private static long[] numbersIn(byte[] bytes) {
        long[] numbers = new long[(bytes.length - 1 - SIGNATURE_BYTES) / Long.BYTES];
        ByteBuffer.wrap(bytes).position(1).asLongBuffer().get(numbers);
        return numbers;
    }

    /** A multiple of three, so that Base64 has no spare bit that could be changed unnoticed. The signature fills it. */
    private static int lengthWith(int numbers) {
        return (1 + numbers * Long.BYTES + SIGNATURE_BYTES + 2) / 3 * 3;
    }

    private synchronized byte[] signed(String subject, int partition, long[] numbers) {
        ByteBuffer out = ByteBuffer.allocate(lengthWith(numbers.length)).put((byte) (1 + partition));
        Arrays.stream(numbers).forEach(out::putLong);
        mac.update(out.array(), 0, out.position());
        return out.put(mac.doFinal(subject.getBytes(UTF_8)), 0, out.remaining()).array();
    }
}
