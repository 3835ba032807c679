package io.belfry.cluster.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** One of a command's output streams: it drops terminal control sequences and sends the rest as agent messages. */
final class PlainOutput extends OutputStream {
    private static final int ESCAPE = 0x1b;

    private enum State {
        TEXT,
        AFTER_ESCAPE,
        IN_SEQUENCE
    }

    private final AgentMessage.Kind kind;
    private final OutputStream socket;
    private final byte[] buffer = new byte[8192];
    private int length;
    private State state = State.TEXT;

    PlainOutput(AgentMessage.Kind kind, OutputStream socket) {
        this.kind = kind;
        this.socket = socket;
    }

    @Override
    public synchronized void write(int value) throws IOException {
        if (state == State.IN_SEQUENCE) {
            state = value >= ' ' && value < '@' ? State.IN_SEQUENCE : State.TEXT;
        } else if (state == State.AFTER_ESCAPE && value == '[') {
            state = State.IN_SEQUENCE;
        } else if (value == ESCAPE) {
            state = State.AFTER_ESCAPE;
        } else {
            state = State.TEXT;
            if (length == buffer.length) {
                flush();
            }
            buffer[length++] = (byte) value;
        }
    }

    @Override
    public synchronized void flush() throws IOException {
        if (length > 0) {
            AgentMessage frame = new AgentMessage(kind, Arrays.copyOf(buffer, length));
            length = 0;
            frame.send(socket);
        }
    }
}
