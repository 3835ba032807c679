package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What would otherwise take a look at every topic. It follows from them, and is not stored. For one thread at a time, but for {@link #route}. */
public final class TopicIndexes {
    /** Bounds the heap that definitions take, where there are more topics than level 1 allows. */
    private static final int MAX_DEFINITION_CHARS = 16 << 20;

    /** The definition of a placed topic must fit one command. */
    private static final int MAX_PLACED_DEFINITION_CHARS = 1_000_000;

    private final Map<String, TopicRoute> routes = new ConcurrentHashMap<>();
    private final Map<String, Topic> bound = new TreeMap<>();
    private final Map<String, Topic> pushed = new TreeMap<>();
    private final Set<Topic> deduplicating = new HashSet<>();
    private final Set<TopicConsumer> receiving = new HashSet<>();
    private long definitionChars;

    /** Safe for any thread. */
    public @Nullable TopicRoute route(String topic) {
        return routes.get(topic);
    }

    /** The topics with bindings, by name. */
    public Collection<Topic> bound() {
        return bound.values();
    }

    /** The topics of which some consumer has a push endpoint, by name. */
    public Collection<Topic> pushed() {
        return pushed.values();
    }

    /** The consumers with entries that were received or delayed, and not deleted, in no order. */
    public Collection<TopicConsumer> receiving() {
        receiving.removeIf(consumer -> !isReceiving(consumer));
        return receiving;
    }

    /** How many entries have a lease, which may have ended. */
    int received() {
        int all = 0;
        for (TopicConsumer each : receiving()) {
            all += each.backlog().received();
        }
        return all;
    }

    int deduplicationIds() {
        deduplicating.removeIf(topic -> topic.recentIds().size() == 0);
        return deduplicating.stream()
                .mapToInt(topic -> topic.recentIds().size())
                .sum();
    }

    /** Throws unless a topic's definition, or a new one's, can grow by so many characters. */
    void requireRoom(@Nullable Topic topic, long chars) {
        if (chars > 0
                && routes.size() > DefinitionCommands.TOPICS_AT_LEVEL_ONE
                && definitionChars + chars > MAX_DEFINITION_CHARS) {
            throw new QueueException(
                    QueueException.Reason.LIMIT,
                    "The attributes and filters of all topics and consumers have at most " + MAX_DEFINITION_CHARS
                            + " characters together. Delete some first.");
        }
        if (chars > 0
                && topic != null
                && topic.isPlaced()
                && topic.definitionChars + chars > MAX_PLACED_DEFINITION_CHARS) {
            throw new QueueException(
                    QueueException.Reason.LIMIT,
                    "The attributes and filters of a topic and its consumers have at most "
                            + MAX_PLACED_DEFINITION_CHARS + " characters together.");
        }
    }

    static long charsOf(Map<String, String> attributes) {
        return attributes.entrySet().stream()
                .mapToLong(each -> each.getKey().length() + each.getValue().length())
                .sum();
    }

    void onEntries(Topic topic) {
        for (TopicConsumer consumer : topic.consumers()) {
            if (isReceiving(consumer)) {
                receiving.add(consumer);
            }
        }
    }

    private static boolean isReceiving(TopicConsumer consumer) {
        return consumer.backlog().received() > 0 || consumer.hidden() > 0;
    }

    void onDeduplicationId(Topic topic) {
        deduplicating.add(topic);
    }

    void put(TopicRoute route) {
        routes.put(route.topic(), route);
    }

    /** Takes a topic that is new, restored or redefined. */
    void put(Topic topic) {
        definitionChars -= topic.definitionChars;
        topic.definitionChars = charsOf(topic.settings().attributes())
                + topic.consumers().stream()
                        .mapToLong(each -> each.name().length() + charsOf(each.attributes()))
                        .sum()
                + topic.bindings().stream().mapToLong(Binding::chars).sum();
        definitionChars += topic.definitionChars;
        bound.compute(topic.name(), (name, old) -> topic.bindings().isEmpty() ? null : topic);
        pushed.compute(
                topic.name(),
                (name, old) -> topic.consumers().stream()
                                .anyMatch(each -> each.settings().isPushed())
                        ? topic
                        : null);
        onEntries(topic);
        if (topic.recentIds().size() > 0) {
            deduplicating.add(topic);
        }
    }

    void remove(Topic topic) {
        definitionChars -= topic.definitionChars;
        routes.remove(topic.name());
        bound.remove(topic.name());
        pushed.remove(topic.name());
        deduplicating.remove(topic);
        topic.consumers().forEach(receiving::remove);
    }
}
