package io.belfry.cluster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * One message between the tool and the agent. The tool sends {@code PASSWORD} and {@code FOLDER}, then one
 * {@code COMMAND} at a time. The agent ends its answer to the login, and to each command, with {@code DONE} or
 * {@code FAILED}.
 */
public final class AgentMessage {
    /** The login that the tool makes on each node. */
    public static final String USER = "belfry";

    /** The longest body, and so the longest command. */
    public static final int MAX_BYTES = 16 << 20;

    /** The kinds of message. */
    public enum Kind {
        PASSWORD('p'),
        FOLDER('f'),
        COMMAND('c'),
        OUT('o'),
        ERR('e'),
        DONE('d'),
        FAILED('x');

        private final char code;

        Kind(char code) {
            this.code = code;
        }
    }

    private final Kind kind;
    private final byte[] body;

    AgentMessage(Kind kind, byte[] body) {
        this.kind = kind;
        this.body = body;
    }

    /** Makes a message with a text body. */
    public static AgentMessage of(Kind kind, String text) {
        return new AgentMessage(kind, text.getBytes(UTF_8));
    }

    /** Reads the next message, refusing a body that is longer than {@code maxBytes}. */
    public static AgentMessage read(DataInputStream in, int maxBytes) throws IOException {
        int code = in.readUnsignedByte();
        int length = in.readInt();
        for (Kind kind : Kind.values()) {
            if (kind.code == code && length >= 0 && length <= maxBytes) {
                byte[] body = new byte[length];
                in.readFully(body);
                return new AgentMessage(kind, body);
            }
        }
        throw new IOException("The other end does not speak the protocol of bin/cluster.");
    }

    /** Sends this message in one piece, also when several threads share the stream. */
    public void send(OutputStream out) throws IOException {
        byte[] bytes = ByteBuffer.allocate(5 + body.length)
                .put((byte) kind.code)
                .putInt(body.length)
                .put(body)
                .array();
        synchronized (out) {
            out.write(bytes);
        }
    }

    /** What it holds. */
    public Kind kind() {
        return kind;
    }

    /** The body as text. */
    public String text() {
        return new String(body, UTF_8);
    }

    /** Writes the body, which may end within a character. */
    public void copyTo(OutputStream out) throws IOException {
        out.write(body);
    }
}
