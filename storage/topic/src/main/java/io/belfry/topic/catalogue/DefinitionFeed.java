package io.belfry.topic.catalogue;

import io.belfry.model.internal.StoredForm;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The topics whose definitions one shard has yet to take from the catalogue. The shard takes a batch only if that names
 * the token of the last one, so a former leader's batch does no harm, and a restored copy on either side is noticed.
 */
public final class DefinitionFeed {
    private static final StoredForm<Map<String, Long>> PENDING = StoredForm.TEXT.mappedTo(StoredForm.LONG);

    /** Each with the number of its last change, in that order. */
    private Map<String, Long> pending = new LinkedHashMap<>();

    private long changes;
    private long token;
    private boolean whole;

    void restore(DataInput in) throws IOException {
        pending = PENDING.read(in);
        changes = in.readLong();
        token = in.readLong();
        whole = in.readBoolean();
    }

    void write(DataOutput out) throws IOException {
        PENDING.write(out, pending);
        out.writeLong(changes);
        out.writeLong(token);
        out.writeBoolean(whole);
    }

    public Map<String, Long> pending() {
        return Collections.unmodifiableMap(pending);
    }

    /** That of the last batch which the shard is known to have taken. */
    public long token() {
        return token;
    }

    /** Whether the shard may have topics that the catalogue knows nothing of. */
    public boolean needsWholeList() {
        return whole;
    }

    public boolean isEmpty() {
        return pending.isEmpty() && !whole;
    }

    public void add(String topic) {
        pending.remove(topic);
        pending.put(topic, ++changes);
    }

    /** The shard has taken a batch. Returns the topics that no longer wait. */
    public List<String> confirm(long expected, long next, long upTo, boolean withWholeList) {
        List<String> done = new ArrayList<>();
        if (expected == token) {
            token = next;
            whole &= !withWholeList;
            for (Iterator<Map.Entry<String, Long>> each = pending.entrySet().iterator(); each.hasNext(); ) {
                Map.Entry<String, Long> first = each.next();
                if (first.getValue() > upTo) {
                    break;
                }
                done.add(first.getKey());
                each.remove();
            }
        }
        return done;
    }

    /** The shard has another token than was thought, so nothing is known of what it has. */
    public void startOver(long actual) {
        token = actual;
        whole = true;
    }
}
