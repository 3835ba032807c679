package io.belfry.topic.state;

import static io.belfry.topic.consumer.Backlog.NONE;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.log.internal.LogSettings;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.topic.consumer.Backlog;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One consumer of a topic: its settings, its backlog and its account. The default consumer has the topic's name and settings. */
public final class TopicConsumer {
    /** How much its filter catches up on in one step: so many bytes, and each entry counts for a little more. Part of the format. */
    private static final int FILTER_STEP_BYTES = 1 << 20;

    private static final int FILTER_ENTRY_BYTES = 512;

    private final Topic topic;
    private final String name;
    private final Backlog backlog;

    // TopicForm reads and writes these.
    final long createdWallMillis;
    final Map<Total, Long> totals = new EnumMap<>(Total.class);
    long incarnation;
    long version;
    long lastReceive;
    PusherReport pusher = PusherReport.STARTING;

    /** Where this incarnation begins in each partition of a placed topic. A single one holds for all. */
    List<Long> starts = List.of(0L);

    private Map<String, String> attributes = Map.of();
    private TopicSettings settings;
    private @Nullable CompiledFilter filter;

    TopicConsumer(Topic topic, String name, long incarnation, long createdWallMillis) {
        this.topic = topic;
        this.name = name;
        this.incarnation = incarnation;
        this.createdWallMillis = createdWallMillis;
        backlog = new Backlog(topic.log());
        settings = isDefault() ? topic.settings() : topic.settings().forConsumer(attributes);
    }

    /** Throws an {@link IllegalArgumentException} unless a named consumer can have these attributes. Gives their filter, if any. */
    static @Nullable CompiledFilter check(Topic topic, Map<String, String> attributes) {
        topic.settings().forConsumer(attributes);
        String json = attributes.get(TopicAttributes.FILTER);
        return json == null ? null : CompiledFilter.compile(CompiledFilter.parse(json));
    }

    public Topic topic() {
        return topic;
    }

    public String name() {
        return name;
    }

    public boolean isDefault() {
        return name.equals(topic.name());
    }

    /** Differs from that of every other consumer that the shard has had, and changes at a seek. */
    public long incarnation() {
        return incarnation;
    }

    /** Changes with its {@link #attributes}, and is never 0 for a named consumer. */
    public long version() {
        return version;
    }

    public Instant created() {
        return Instant.ofEpochMilli(createdWallMillis);
    }

    /** Those that it does not have from its topic. */
    public Map<String, String> attributes() {
        return attributes;
    }

    public TopicSettings settings() {
        return settings;
    }

    public PusherReport pusher() {
        return pusher;
    }

    /** Only to be read. */
    public Backlog backlog() {
        return backlog;
    }

    /** How many entries wait for a delay to end: their own, or this consumer's. */
    public long delayed() {
        return backlog.delayed() + beforeFilter();
    }

    /** Those, and the ones that a reader holds. */
    public long hidden() {
        return backlog.leased() + beforeFilter();
    }

    public long visible() {
        return backlog.visible() - beforeFilter();
    }

    private long beforeFilter() {
        return settings.delayMillis() == 0 ? 0 : backlog.unfiltered();
    }

    public long total(Total which) {
        return totals.getOrDefault(which, 0L);
    }

    /** The number of the last receive. */
    public long lastReceive() {
        return lastReceive;
    }

    /** Notes where it is to begin, and returns the position in this shard's own partition. */
    long beginAt(List<EntryMark> marks) {
        if (!topic.isPlaced()) {
            return marks.get(0).positionIn(topic.incarnation());
        }
        starts =
                marks.stream().map(mark -> mark.positionIn(topic.incarnation())).toList();
        return startOn(LogSettings.DEFAULT_SHARD);
    }

    long startOn(String shard) {
        return starts.get(Math.max(0, Math.min(starts.size() - 1, topic.shards().indexOf(shard))));
    }

    boolean isFiltered() {
        return filter != null;
    }

    void configure(Map<String, String> next) {
        filter = check(topic, next);
        attributes = Collections.unmodifiableMap(new TreeMap<>(next));
        followTopic();
    }

    void followTopic() {
        TopicSettings next = isDefault() ? topic.settings() : topic.settings().forConsumer(attributes);
        if (!next.endpoint().equals(settings.endpoint())) {
            pusher = PusherReport.STARTING;
        }
        settings = next;
    }

    void report(String state, String error) {
        pusher = new PusherReport(state, error.isEmpty() ? pusher.error() : error);
    }

    long nextReceive() {
        return ++lastReceive;
    }

    void count(Total which, long amount) {
        totals.merge(which, amount, Long::sum);
    }

    /** Whether an entry with this delay of its own is kept apart from the others, under a lease that nobody holds. */
    boolean holdsBack(int delayMillis) {
        return !settings.isPushed() && (delayMillis > 0 || (delayMillis == 0 && settings.delayMillis() > 0));
    }

    /** The log has a new entry. A filter that is behind gains on it, however fast they come. */
    void offer(long position, int storedSize, EntryEvent entry, long now, int delayMillis) throws IOException {
        if (holdsBack(delayMillis)) {
            if (filter == null || entry.passes(filter)) {
                backlog.addDelayed(position, storedSize, now + delayMillis);
            }
        } else if (settings.delayMillis() > 0 || backlog.firstUnfiltered() != NONE) {
            backlog.add(position, storedSize, false);
            for (int left = 2; left > 0 && filterDue(now) <= now; left--) {
                filterNext();
            }
        } else if (filter == null || entry.passes(filter)) {
            backlog.add(position, storedSize, true);
        }
    }

    /** When its filter is to look at the next entry. The consumer's delay holds entries before the filter, in order and with no heap for each. */
    long filterDue(long now) throws IOException {
        long first = backlog.firstUnfiltered();
        if (first == NONE) {
            return Long.MAX_VALUE;
        }
        return settings.delayMillis() == 0 ? now : topic.log().time(first) + settings.delayMillis();
    }

    /** Has its filter look at the next of the entries that a seek has given it, or whose delay has ended. */
    void catchUp(long now) throws IOException {
        for (long left = FILTER_STEP_BYTES; left > 0 && filterDue(now) <= now; ) {
            left -= FILTER_ENTRY_BYTES + filterNext();
        }
    }

    /** Gives it what the topic has from a position on, and nothing else. */
    void seek(long position, long now) throws IOException {
        backlog.replaceWith(topic.backlogs(), position, filter == null && settings.delayMillis() == 0);
        topic.log().releaseAll();
        catchUp(now);
    }

    void remove(long position, Total fate) throws IOException {
        backlog.remove(position);
        topic.log().release(position);
        count(fate, 1);
    }

    long purge() throws IOException {
        long count = backlog.clear();
        topic.log().releaseAll();
        topic.log().deleteEmptyTail();
        count(Total.DELETED, count);
        return count;
    }

    /** Returns the entry's size. */
    private int filterNext() throws IOException {
        long position = backlog.firstUnfiltered();
        int size = topic.log().storedSize(position);
        if (filter == null || new EntryEvent(topic.log().read(position)).passes(filter)) {
            backlog.pass();
        } else {
            backlog.remove(position);
            topic.log().release(position);
        }
        return size;
    }
}
