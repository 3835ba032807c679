package io.belfry.api.admin;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A member's memory budget, on which its queues, unconfirmed work and kept trees draw. Immutable. */
@ProviderType
public interface MemoryView {
    /** Something that draws on the budget. Immutable. */
    @ProviderType
    interface Holder {
        /** What it is, in words, such as {@code subscription node-1:7 of billing}. */
        String name();

        /** About what it keeps of the heap. An event that several hold counts for each, and once in the budget. */
        long bytes();
    }

    /** The budget, in bytes. */
    long budget();

    /** How much of it is drawn. */
    long used();

    /** Whether so little is left that queues have less than half of their room. */
    boolean isShort();

    /** The ten largest holders at most, the largest first. */
    List<Holder> holders();
}
