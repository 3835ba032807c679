package io.belfry.topic.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lanes in which a consumer's entries are pushed side by side. Each key has one, and entries without a key have lane 0. Not replicated. */
public final class KeyLanes {
    public static final int COUNT = 17;

    /** Null until this replica has appended an entry. */
    private long @Nullable [] newest;

    /** The lane of a key's hash. */
    public static int of(long key) {
        return key == 0 ? 0 : 1 + Math.floorMod(key, COUNT - 1);
    }

    void add(long position, long key) {
        if (newest == null) {
            newest = new long[COUNT];
            Arrays.fill(newest, position - 1);
        }
        newest[of(key)] = position;
    }

    long newestIn(int lane, long newestOfAll) {
        return newest == null ? newestOfAll : newest[lane];
    }
}
