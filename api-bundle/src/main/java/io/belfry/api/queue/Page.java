package io.belfry.api.queue;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** Consecutive entries of a topic, which {@link TopicService#read} has found. Immutable. */
@ProviderType
public interface Page {
    /** In the order of their pushing. It can be empty before the end. */
    List<Entry> entries();

    /** Where to go on, with {@link StartPoint#after}. It is good on any member, also after a restart. */
    String marker();

    /** Whether entries that were asked for, before these, have left the topic. */
    boolean followsGap();

    /** Whether the topic had no later entry. */
    boolean isLast();
}
