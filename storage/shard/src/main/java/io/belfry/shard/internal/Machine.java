package io.belfry.shard.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The state that a shard replicates. Its methods are called by one thread at a time, but for {@link #revision}. */
public interface Machine {
    /** The state at one moment. It stays as it is while later commands are applied. */
    @FunctionalInterface
    interface Image {
        void write(DataOutput out) throws IOException;
    }

    /**
     * Applies a command, with the same result on every replica. The result should be short.
     *
     * @throws IOException if this release cannot read it, which stops the replica
     */
    byte[] apply(byte[] command) throws IOException;

    Image capture();

    /** Replaces the state with what an {@link Image} wrote. */
    void restore(DataInput in) throws IOException;

    /** Goes back to the state before any command, since the replica is about to be loaded again. */
    void reset();

    /** How far it has come, for operators. */
    long revision();
}
