package io.belfry.provider.hazelcast;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import java.io.IOException;

/** Carries one frame. */
final class FrameOperation extends OneWayOperation {
    static final int CLASS_ID = 1;
    static final int MAX_FRAME_BYTES = 64 * 1024;

    private static final byte[] UNREAD = {};

    private final HazelcastRoster roster;
    private long number;
    private byte[] frame;

    /** Makes one for Hazelcast to read into. */
    FrameOperation(HazelcastRoster roster) {
        this(roster, 0, UNREAD);
    }

    FrameOperation(HazelcastRoster roster, long number, byte[] frame) {
        this.roster = roster;
        this.number = number;
        this.frame = frame;
    }

    /** An empty frame numbered 0. The receiver drops it as out of order, and only learns that the link works. */
    static FrameOperation keepalive(HazelcastRoster roster) {
        return new FrameOperation(roster, 0, UNREAD);
    }

    @Override
    public int getClassId() {
        return CLASS_ID;
    }

    @Override
    public void run() {
        roster.deliver(getCallerUuid(), number, frame);
    }

    @Override
    protected void writeInternal(ObjectDataOutput out) throws IOException {
        out.writeLong(number);
        out.writeInt(frame.length);
        out.write(frame);
    }

    @Override
    protected void readInternal(ObjectDataInput in) throws IOException {
        number = in.readLong();
        int length = in.readInt();
        if (length < 0 || length > MAX_FRAME_BYTES) {
            throw new IOException("A frame claims to have " + length + " bytes");
        }
        frame = new byte[length];
        in.readFully(frame);
    }
}
