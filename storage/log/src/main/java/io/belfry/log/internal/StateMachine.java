package io.belfry.log.internal;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The state that a shard replicates. Its methods are called by one thread at a time, unless they say otherwise. */
public interface StateMachine {
    /** The state at one moment. It stays as it is while later commands are applied. */
    @FunctionalInterface
    interface Image {
        void write(DataOutput out) throws IOException;

        /** Writes the image to an array. Only for small images. */
        default byte[] toBytes() {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(320);
            try {
                write(new DataOutputStream(bytes));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return bytes.toByteArray();
        }
    }

    /** What a machine throws to stop its replica with these words, which tell an operator what to do. */
    static IOException refusal(String words) {
        return new ReplicaFailure(words);
    }

    /**
     * Applies a command, with the same result on every replica. The result should be short.
     *
     * @throws IOException if this release cannot read it, which stops the replica
     * @throws java.io.UncheckedIOException if its files fail, which does too
     */
    byte[] apply(byte[] command) throws IOException;

    /** Whether the entry that holds this command needs a {@link LeaderTime}. Asked on the leader, by any thread. */
    default boolean needsTime(byte[] command) {
        return false;
    }

    /** Receives the leader's time from an entry, before the entry's commands are applied. It may fail as {@link #apply} does. */
    default void advance(LeaderTime stamp) {}

    /** Safe for any thread. */
    default StateFiles files() {
        return StateFiles.NONE;
    }

    /** Whether an image would hold all of the state now. While it would not, the log is kept. */
    default boolean canCapture() {
        return true;
    }

    Image capture();

    /** Replaces the state with what an {@link Image} wrote. */
    void restore(DataInput in) throws IOException;

    /** Goes back to the state before any command, since the replica is about to be loaded again. */
    void reset();

    /** How far it has come, for operators. Safe for any thread. */
    default long revision() {
        return 0;
    }
}
