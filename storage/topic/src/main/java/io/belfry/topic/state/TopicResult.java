package io.belfry.topic.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import java.nio.ByteBuffer;
import java.util.List;

/** Encodes a command's result: a zero byte and numbers, or a refusal's reason code and message. */
public final class TopicResult {
    public static final long[] NOTHING = {};

    private static final int MAX_MESSAGE = 500;
    private static final List<Reason> REASONS = List.of(
            Reason.INVALID,
            Reason.NO_SUCH_TOPIC,
            Reason.NO_SUCH_BUCKET,
            Reason.NOT_LEASED,
            Reason.TOO_LARGE,
            Reason.FULL,
            Reason.LIMIT,
            Reason.UNAVAILABLE);

    private TopicResult() {}

    /** Throws the {@link QueueException} of a command that was refused. */
    public static long[] numbersOf(byte[] result) {
        if (result[0] != 0) {
            throw new QueueException(
                    result[0] <= REASONS.size() ? REASONS.get(result[0] - 1) : Reason.INVALID,
                    new String(result, 1, result.length - 1, UTF_8));
        }
        long[] numbers = new long[result.length / Long.BYTES];
        ByteBuffer.wrap(result).position(1).asLongBuffer().get(numbers);
        return numbers;
    }

    public static long[] of(boolean answer) {
        return new long[] {answer ? 1 : 0};
    }

    public static byte[] done(long[] numbers) {
        ByteBuffer out = ByteBuffer.allocate(1 + numbers.length * Long.BYTES);
        out.position(1).asLongBuffer().put(numbers);
        return out.array();
    }

    public static byte[] refused(QueueException refusal) {
        String message = String.valueOf(refusal.getMessage());
        byte[] text =
                message.substring(0, Math.min(message.length(), MAX_MESSAGE)).getBytes(UTF_8);
        return ByteBuffer.allocate(1 + text.length)
                .put((byte) (1 + REASONS.indexOf(refusal.reason())))
                .put(text)
                .array();
    }
}
