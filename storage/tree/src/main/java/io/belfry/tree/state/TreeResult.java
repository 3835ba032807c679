package io.belfry.tree.state;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Encodes a command's result: a byte for the kind, and then the revision or a message. */
public final class TreeResult {
    private static final byte DONE = 0;
    private static final byte CONFLICT = 1;
    private static final byte INVALID = 2;
    private static final byte NO_ROOM = 3;
    private static final byte FENCED = 4;
    private static final int MAX_MESSAGE = 500;

    private TreeResult() {}

    /** Throws the {@link DataException} of a command that was refused. */
    public static long revisionOf(byte[] result) {
        if (result[0] == DONE) {
            return ByteBuffer.wrap(result).getLong(1);
        }
        String message = new String(result, 1, result.length - 1, StandardCharsets.UTF_8);
        Reason reason = switch (result[0]) {
            case CONFLICT -> Reason.CONFLICT;
            case FENCED -> Reason.FENCED;
            case NO_ROOM -> Reason.UNAVAILABLE;
            default -> Reason.INVALID;
        };
        throw new DataException(reason, message + " Nothing was committed.");
    }

    static byte[] done(long revision) {
        return ByteBuffer.allocate(1 + Long.BYTES).put(DONE).putLong(revision).array();
    }

    static byte[] conflict(String message) {
        return refusal(CONFLICT, message);
    }

    static byte[] invalid(String message) {
        return refusal(INVALID, message);
    }

    static byte[] noRoom(String message) {
        return refusal(NO_ROOM, message);
    }

    static byte[] fenced(String message) {
        return refusal(FENCED, message);
    }

    private static byte[] refusal(byte kind, String message) {
        byte[] text = (message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message)
                .getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(1 + text.length).put(kind).put(text).array();
    }
}
