package io.belfry.topic.state;

import static io.belfry.model.internal.StoredForm.LONG;

import io.belfry.model.internal.StoredForm;
import java.util.ArrayList;
import java.util.List;

/**
 * What a marker says.
 *
 * @param incarnation the consumer's or, for a place in a topic, the topic's
 * @param receive the call that leased the entry, or 0 for a peek
 */
public record EntryMark(long incarnation, long position, long receive) {
    /** Before every entry. */
    public static final EntryMark START = new EntryMark(0, 0, 0);

    public static final StoredForm<EntryMark> FORM = StoredForm.fields(EntryMark.class, LONG, LONG, LONG);

    /** A place in each partition, one at least. A place has no receive, so that field says how many more follow. */
    static final StoredForm<List<EntryMark>> PLACES = new StoredForm<>(
            in -> {
                List<EntryMark> places = new ArrayList<>();
                EntryMark read;
                do {
                    read = FORM.read(in);
                    places.add(new EntryMark(read.incarnation, read.position, 0));
                } while (read.receive > 0);
                return List.copyOf(places);
            },
            (out, places) -> {
                int left = places.size();
                for (EntryMark place : places) {
                    FORM.write(out, new EntryMark(place.incarnation, place.position, --left));
                }
            });

    /** The position at which to start reading a topic or consumer that has this incarnation. A mark from another is before every entry. */
    public long positionIn(long present) {
        return incarnation == present ? position : 0;
    }
}
