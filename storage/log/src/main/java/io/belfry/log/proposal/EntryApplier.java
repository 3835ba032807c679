package io.belfry.log.proposal;

import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.StateMachine;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** Applies the log's entries to a machine, each batch once. An entry is a batch, which the leader's time may precede. For one thread at a time. */
public final class EntryApplier {
    private static final byte TIMED = 2;

    private final StateMachine machine;
    private final ClientSessions sessions = new ClientSessions();
    private final EntryFragments fragments = new EntryFragments();

    public EntryApplier(StateMachine machine) {
        this.machine = machine;
    }

    /**
     * On the leader: what is to precede a batch in its entry. Safe for any thread.
     *
     * @throws IOException if no replica could read the batch, which must then stay out of the log
     */
    public byte[] prefixFor(InputStream batch, LeaderTime now) throws IOException {
        DataInput in = new DataInputStream(batch);
        return CommandBatch.decode(in.readByte(), in).commands().stream().anyMatch(machine::needsTime)
                ? prefixOf(now)
                : new byte[0];
    }

    /** Returns the results of the entry's commands, or none if its sender has given it up or more of it is to come. */
    public List<byte[]> apply(InputStream entry) throws IOException {
        DataInputStream in = new DataInputStream(entry);
        int version = in.readByte();
        if (version == EntryFragments.TAG) {
            Optional<byte[]> whole = fragments.add(in);
            return whole.isPresent() ? apply(new ByteArrayInputStream(whole.get())) : List.of();
        }
        fragments.passOver();
        if (version == TIMED) {
            machine.advance(new LeaderTime(in.readLong(), in.readLong(), in.readLong()));
            version = in.readByte();
        }
        return sessions.applyOnce(CommandBatch.decode(version, in), machine);
    }

    /** Whether an image would hold all of the state now. */
    public boolean canCapture() {
        return !fragments.isAwaitingMore() && machine.canCapture();
    }

    public StateMachine.Image capture() {
        StateMachine.Image ofSessions = sessions.capture();
        StateMachine.Image ofMachine = machine.capture();
        return out -> {
            ofSessions.write(out);
            ofMachine.write(out);
        };
    }

    public void restore(DataInput in) throws IOException {
        fragments.forget();
        sessions.restore(in);
        machine.restore(in);
    }

    static byte[] prefixOf(LeaderTime time) {
        return ByteBuffer.allocate(1 + 3 * Long.BYTES)
                .put(TIMED)
                .putLong(time.run())
                .putLong(time.monotonicMillis())
                .putLong(time.wallMillis())
                .array();
    }
}
