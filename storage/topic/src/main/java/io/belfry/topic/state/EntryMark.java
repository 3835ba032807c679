package io.belfry.topic.state;

import static io.belfry.model.internal.StoredForm.LONG;

import io.belfry.model.internal.StoredForm;

/**
 * What a marker says.
 *
 * @param incarnation the consumer's or, for a place in a topic, the topic's
 * @param receive the call that leased the entry, or 0 for a peek
 */
public record EntryMark(long incarnation, long position, long receive) {
    /** Before every entry. */
    public static final EntryMark START = new EntryMark(0, 0, 0);

    static final StoredForm<EntryMark> FORM = StoredForm.fields(EntryMark.class, LONG, LONG, LONG);

    /** The position at which to start reading a topic or consumer that has this incarnation. A mark from another is before every entry. */
    public long positionIn(long present) {
        return incarnation == present ? position : 0;
    }
}
