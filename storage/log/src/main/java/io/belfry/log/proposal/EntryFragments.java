package io.belfry.log.proposal;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Splits a large entry over several, and puts those together again. Ratis takes a buffer for each group that holds its
 * largest entry, so small entries make a shard cheap. No snapshot is taken between fragments. For one thread at a time.
 */
public final class EntryFragments {
    /** What an entry of a placed shard holds at most, beside its headers. */
    public static final int BYTES = 128 << 10;

    /** The first byte of a fragment. */
    public static final byte TAG = 3;

    private static final int HEADER_BYTES = 1 + Long.BYTES + 2 * Integer.BYTES;

    /** After so many other entries the rest is not awaited any more. Part of the format: every replica must give up alike. */
    private static final int PATIENCE = 64;

    private @Nullable ByteArrayOutputStream begun;
    private long id;
    private int next;
    private int others;

    /** The fragments of an entry, each with an {@code id} that no other entry's have. */
    public static List<byte[]> split(long id, byte[] prefix, byte[] batch) {
        byte[] entry = ByteBuffer.allocate(prefix.length + batch.length)
                .put(prefix)
                .put(batch)
                .array();
        int count = (entry.length + BYTES - 1) / BYTES;
        List<byte[]> fragments = new ArrayList<>(count);
        for (int place = 0; place < count; place++) {
            int length = Math.min(BYTES, entry.length - place * BYTES);
            fragments.add(ByteBuffer.allocate(HEADER_BYTES + length)
                    .put(TAG)
                    .putLong(id)
                    .putInt(place)
                    .putInt(count)
                    .put(entry, place * BYTES, length)
                    .array());
        }
        return fragments;
    }

    /** Takes a fragment whose tag has been read, and gives the entry if it was the last of an unbroken series. */
    Optional<byte[]> add(DataInputStream in) throws IOException {
        long of = in.readLong();
        int place = in.readInt();
        int count = in.readInt();
        if (place == 0) {
            begun = new ByteArrayOutputStream();
            id = of;
            next = 0;
        }
        ByteArrayOutputStream entry = begun;
        if (entry == null || of != id || place != next++) {
            begun = null;
            return Optional.empty();
        }
        in.transferTo(entry);
        others = 0;
        begun = next == count ? null : entry;
        return next == count ? Optional.of(entry.toByteArray()) : Optional.empty();
    }

    /** An entry that is no fragment has come. */
    void passOver() {
        if (begun != null && ++others > PATIENCE) {
            begun = null;
        }
    }

    boolean isAwaitingMore() {
        return begun != null;
    }

    void forget() {
        begun = null;
    }
}
