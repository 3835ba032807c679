package io.belfry.topic.consumer;

import static io.belfry.topic.consumer.Backlog.NONE;

import io.belfry.model.internal.StoredForm;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of positions, in blocks. A block that has all of its positions or none takes next to no heap, and any other a bit for each. */
final class PositionSet {
    private static final int BLOCK = 8192;
    private static final StoredForm<byte[]> BITS = StoredForm.bytes(BLOCK / Byte.SIZE);

    /** Shared, and never changed. */
    private static final BitSet FULL = new BitSet(BLOCK);

    static {
        FULL.set(0, BLOCK);
    }

    /** By their first positions. None is empty. */
    private final NavigableMap<Long, BitSet> blocks = new TreeMap<>();

    private long size;
    private int partial;

    /** Version 1 has a list of runs, and version 2 of blocks, in which no bytes stand for a full one. */
    void restore(DataInput in, int version) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            long first = in.readLong();
            if (version == 1) {
                add(first, in.readLong());
            } else {
                byte[] bytes = BITS.read(in);
                addBlock(first, bytes.length == 0 ? FULL : BitSet.valueOf(bytes));
            }
        }
    }

    void write(DataOutput out, int version) throws IOException {
        if (version == 1) {
            out.writeInt(runCount(Integer.MAX_VALUE));
            for (long run = from(0); run != NONE; run = from(endOfRun(run))) {
                out.writeLong(run);
                out.writeLong(endOfRun(run));
            }
            return;
        }
        out.writeInt(blocks.size());
        for (Map.Entry<Long, BitSet> block : blocks.entrySet()) {
            out.writeLong(block.getKey());
            BITS.write(
                    out,
                    isFull(block.getValue()) ? new byte[0] : block.getValue().toByteArray());
        }
    }

    long size() {
        return size;
    }

    /** How many blocks take a bit for each position. */
    int partialBlocks() {
        return partial;
    }

    /** How many runs of consecutive positions it has, counted up to a limit. */
    int runCount(int limit) {
        int count = 0;
        for (long run = from(0); run != NONE && count < limit; run = from(endOfRun(run))) {
            count++;
        }
        return count;
    }

    /** The first from a position on, or {@link Backlog#NONE}. */
    long from(long position) {
        if (size == 0) {
            return NONE;
        }
        Map.Entry<Long, BitSet> block = blocks.ceilingEntry(blockOf(position));
        while (block != null) {
            int bit = block.getValue().nextSetBit((int) Math.max(0, position - block.getKey()));
            if (bit >= 0) {
                return block.getKey() + bit;
            }
            block = blocks.higherEntry(block.getKey());
        }
        return NONE;
    }

    /** The first from a position on that it lacks. */
    long endOfRun(long position) {
        long end = position;
        for (BitSet bits; (bits = blocks.get(blockOf(end))) != null; ) {
            int bit = isFull(bits) ? BLOCK : bits.nextClearBit((int) (end % BLOCK));
            end = blockOf(end) + bit;
            if (bit < BLOCK) {
                break;
            }
        }
        return end;
    }

    /** How many it has from one position to before another. */
    long countBetween(long from, long to) {
        long count = 0;
        for (long run = from(from); run < to; run = from(endOfRun(run))) {
            count += Math.min(to, endOfRun(run)) - run;
        }
        return count;
    }

    /** Adds one that is beyond all others. */
    void add(long position) {
        BitSet bits = blocks.get(blockOf(position));
        if (bits == null || position % BLOCK == BLOCK - 1) {
            add(position, position + 1);
        } else {
            bits.set((int) (position % BLOCK));
            size++;
        }
    }

    /** Adds those from one position to before another. */
    void add(long from, long to) {
        for (long first = blockOf(from); first < to; first += BLOCK) {
            BitSet bits = new BitSet();
            bits.set((int) Math.max(0, from - first), (int) Math.min(BLOCK, to - first));
            addBlock(first, bits);
        }
    }

    /** Adds those of another set, from a position on. */
    void addAll(PositionSet other, long from) {
        other.blocks.tailMap(blockOf(from)).forEach((first, bits) -> {
            BitSet wanted = bits;
            if (first < from) {
                wanted = (BitSet) bits.clone();
                wanted.clear(0, (int) (from - first));
            }
            addBlock(first, wanted);
        });
    }

    /** Returns whether it was there. */
    boolean remove(long position) {
        BitSet bits = blocks.get(blockOf(position));
        int bit = (int) (position % BLOCK);
        if (bits == null || !bits.get(bit)) {
            return false;
        }
        if (isFull(bits)) {
            bits = (BitSet) FULL.clone();
            blocks.put(blockOf(position), bits);
            partial++;
        }
        bits.clear(bit);
        if (bits.isEmpty()) {
            blocks.remove(blockOf(position));
            partial--;
        }
        size--;
        return true;
    }

    void clear() {
        blocks.clear();
        size = 0;
        partial = 0;
    }

    /** It keeps no reference to the bits. */
    private void addBlock(long first, BitSet more) {
        BitSet bits = blocks.get(first);
        if (more.isEmpty() || (bits != null && isFull(bits))) {
            return;
        }
        if (bits == null && isFull(more)) {
            blocks.put(first, FULL);
            size += BLOCK;
            return;
        }
        if (bits == null) {
            bits = new BitSet();
            blocks.put(first, bits);
            partial++;
        }
        size -= bits.cardinality();
        bits.or(more);
        size += bits.cardinality();
        if (bits.equals(FULL)) {
            blocks.put(first, FULL);
            partial--;
        }
    }

    @SuppressWarnings("ReferenceEquality") // Every full block is that object.
    private static boolean isFull(BitSet bits) {
        return bits == FULL;
    }

    private static long blockOf(long position) {
        return position - position % BLOCK;
    }
}
