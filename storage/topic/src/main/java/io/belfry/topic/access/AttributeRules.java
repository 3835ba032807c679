package io.belfry.topic.access;

import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.PastedName;
import io.belfry.model.internal.Words;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.TopicSettings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Validates a topic's or a consumer's attributes. Those that Belfry does not use itself are left for the pusher to check. */
public final class AttributeRules {
    private static final int MAX_COUNT = 40;
    private static final int MAX_VALUE_LENGTH = 4096;
    private static final int MAX_TOTAL_LENGTH = 16_384;
    private static final String PERSISTENT = "persistent";
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_.-]{0,63}");
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(password|secret|token).*");

    /** Up to the authority's last {@code @}, where the pusher splits it too. */
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("^([^:/]*://[^:/?#]*):[^/?#]*@");

    private record Range(long min, long max, long fallback) {}

    private static final Map<String, Range> NUMBERS = Map.of(
            TopicAttributes.VISIBILITY_TIMEOUT, new Range(0, TopicChecks.MAX_VISIBILITY.toSeconds(), 30),
            TopicAttributes.RETENTION_PERIOD, new Range(60, 1_209_600, TopicAttributes.KEPT_FOR_GOOD),
            TopicAttributes.MAX_ENTRY_SIZE, new Range(1024, 1 << 20, 1 << 20),
            TopicAttributes.MAX_PART_SIZE, new Range(4096, 64 << 20, 8 << 20),
            TopicAttributes.QUOTA_BYTES, new Range(1024, 1L << 50, 4L << 30),
            TopicAttributes.MAX_RECEIVE_COUNT, new Range(1, 1000, 10));

    private static final Map<String, Range> UNWRITTEN_NUMBERS = Map.of(
            TopicAttributes.REPLAY_PERIOD,
            new Range(0, 31_536_000, 0),
            TopicAttributes.DELAY,
            new Range(0, 900, 0),
            TopicAttributes.RECEIVE_WAIT,
            new Range(0, TopicChecks.MAX_WAIT.toSeconds(), 0),
            TopicAttributes.PARTITIONS,
            new Range(1, PlacementWish.MAX_PARTITIONS, 1));

    private static final Set<String> OF_TOPICS = Stream.of(
                    NUMBERS.keySet(),
                    TopicSettings.OF_LEVEL_TWO,
                    PlacementWish.ATTRIBUTES,
                    Set.of(
                            TopicAttributes.QUOTA_MODE,
                            TopicAttributes.DEAD_LETTER_TOPIC,
                            TopicAttributes.OPAQUE_DATA,
                            PERSISTENT))
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());
    private static final Set<String> OF_CONSUMERS = Set.of(
            TopicAttributes.VISIBILITY_TIMEOUT,
            TopicAttributes.MAX_RECEIVE_COUNT,
            TopicAttributes.DEAD_LETTER_TOPIC,
            TopicAttributes.DELAY,
            TopicAttributes.RECEIVE_WAIT,
            TopicAttributes.TAGS,
            TopicAttributes.FILTER);
    private static final Set<String> OWN =
            Stream.concat(OF_TOPICS.stream(), OF_CONSUMERS.stream()).collect(Collectors.toUnmodifiableSet());

    /** The defaults that are not written out, since members of earlier releases do not know their attributes. */
    private static final Map<String, String> UNWRITTEN = Map.of(
            TopicAttributes.REPLAY_PERIOD,
            "0",
            TopicAttributes.DEFAULT_CONSUMER,
            "true",
            TopicAttributes.FILTER,
            "{}",
            TopicAttributes.DELAY,
            "0",
            TopicAttributes.RECEIVE_WAIT,
            "0",
            TopicAttributes.CONTENT_DEDUPLICATION,
            "false",
            TopicAttributes.TAGS,
            "{}");

    /** These may be set before there is an endpoint, and stay after it, since SNS sets one attribute a call. */
    private static final Set<String> OF_PUSHERS = Set.of(
            "time_to_live",
            "max_retries",
            "retry_sleep_duration",
            "verify-ssl",
            "cloudevents",
            "ca-location",
            "amqp-exchange",
            "amqp-ack-level",
            "kafka-ack-level",
            "kafka-brokers",
            "kafka-max-bytes",
            "max-attribute-bytes",
            "use-ssl",
            "mechanism",
            "user-name",
            "password");

    private AttributeRules() {}

    /** Lays changes over a topic's attributes, and fills in the defaults. Throws a {@link QueueException}. */
    public static TopicSettings merge(Map<String, String> old, Map<String, String> changes) {
        Map<String, String> all = overlay(old, changes, "topic", OF_TOPICS);
        NUMBERS.forEach((name, range) -> all.putIfAbsent(name, Long.toString(range.fallback())));
        all.putIfAbsent(TopicAttributes.QUOTA_MODE, "reject");
        all.put(PERSISTENT, "true");
        all.keySet().removeAll(PlacementWish.ATTRIBUTES);
        return TopicSettings.of(withinLimits(all, "topic"));
    }

    /** Lays changes over a named consumer's own attributes. Throws a {@link QueueException}. */
    public static Map<String, String> mergeForConsumer(Map<String, String> old, Map<String, String> changes) {
        return withinLimits(overlay(old, changes, "consumer", OF_CONSUMERS), "consumer");
    }

    public static boolean isForPusher(String name) {
        return !OWN.contains(name);
    }

    /** Those that the pusher reads. */
    public static Map<String, String> forPusher(TopicSettings settings) {
        Map<String, String> theirs = new TreeMap<>(settings.attributes());
        theirs.keySet().removeAll(OWN);
        return Collections.unmodifiableMap(theirs);
    }

    /** All, without passwords. */
    public static Map<String, String> shown(TopicSettings settings) {
        Map<String, String> shown = new TreeMap<>(settings.attributes());
        shown.keySet().removeIf(name -> SECRET_NAME.matcher(name).matches());
        shown.replaceAll((name, value) ->
                OWN.contains(name) ? value : PASSWORD_IN_URL.matcher(value).replaceFirst("$1@"));
        return Collections.unmodifiableMap(shown);
    }

    private static Map<String, String> overlay(
            Map<String, String> old, Map<String, String> changes, String kind, Set<String> own) {
        Map<String, String> all = new TreeMap<>(old);
        changes.forEach((name, value) -> {
            checkForm(name, value);
            if (value.isEmpty()) {
                all.remove(name);
            } else if (name.equals(TopicAttributes.TAGS)) {
                all.put(name, mergedTags(all.getOrDefault(name, "{}"), value));
            } else {
                all.put(name, own.contains(name) ? checked(name, value) : value);
            }
        });
        for (String name : changes.keySet()) {
            boolean forPusher = OF_PUSHERS.contains(name)
                    || (all.containsKey(TopicAttributes.PUSH_ENDPOINT) && !OWN.contains(name));
            if (all.containsKey(name) && !own.contains(name) && !forPusher) {
                throw TopicChecks.invalid("There is no attribute " + name + ". A " + kind + " has "
                        + String.join(", ", new TreeSet<>(own)) + ", and " + TopicAttributes.PUSH_ENDPOINT
                        + " with the attributes of its pusher.");
            }
        }
        UNWRITTEN.forEach(all::remove);
        return all;
    }

    private static Map<String, String> withinLimits(Map<String, String> all, String kind) {
        if (all.size() > MAX_COUNT
                || all.values().stream().mapToInt(String::length).sum() > MAX_TOTAL_LENGTH) {
            throw TopicChecks.invalid("A " + kind + " has at most " + MAX_COUNT + " attributes, of " + MAX_TOTAL_LENGTH
                    + " characters together.");
        }
        return all;
    }

    /** Merged here, where a concurrent change is noticed, so that two tools do not undo each other's tags. */
    private static String mergedTags(String old, String change) {
        Map<String, String> tags = new TreeMap<>();
        for (String json : List.of(old, change)) {
            try {
                if (!(Json.parse(json) instanceof Map<?, ?> members)
                        || !members.values().stream().allMatch(value -> value == null || value instanceof String)) {
                    throw TopicChecks.invalid(
                            TopicAttributes.TAGS + " must be a JSON object of strings, such as {\"team\":\"core\"}.");
                }
                members.forEach((name, value) -> tags.compute(String.valueOf(name), (same, before) -> (String) value));
            } catch (IllegalArgumentException e) {
                throw TopicChecks.invalid(TopicAttributes.TAGS + " is refused: " + e.getMessage());
            }
        }
        String merged = Json.write(tags);
        checkForm(TopicAttributes.TAGS, merged);
        return merged;
    }

    private static String checkedFilter(String json) {
        try {
            NotificationFilter filter = CompiledFilter.parse(json);
            CompiledFilter.compile(filter);
            return CompiledFilter.toJson(filter);
        } catch (IllegalArgumentException e) {
            throw TopicChecks.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** Checks an attribute's name and text. Errors never quote the value, which may be a password. */
    private static void checkForm(String name, String value) {
        if (!NAME.matcher(name).matches()) {
            throw TopicChecks.invalid(TopicChecks.shown(name) + " is not the name of an attribute.");
        }
        if (value.length() > MAX_VALUE_LENGTH) {
            throw TopicChecks.invalid("The attribute " + name + " has more than " + MAX_VALUE_LENGTH + " characters.");
        }
        if (!value.isEmpty()) {
            MessageCodec.checkText("The attribute " + name, value);
        }
    }

    private static String checked(String name, String value) {
        Range range = NUMBERS.getOrDefault(name, UNWRITTEN_NUMBERS.get(name));
        if (range != null) {
            long number = value.strip().matches("[0-9]{1,18}") ? Long.parseLong(value.strip()) : -1;
            require(
                    (number >= range.min() && number <= range.max()) || number == range.fallback(),
                    name,
                    value,
                    "a whole number from " + range.min() + " to " + range.max());
            return Long.toString(number);
        }
        String word = Words.plain(value);
        switch (name) {
            case TopicAttributes.QUOTA_MODE -> {
                require(word.matches("drop-oldest|reject"), name, value, "drop-oldest or reject");
                return word;
            }
            case PERSISTENT -> require(word.matches("true|false"), name, value, "true or false");
            case TopicAttributes.DEAD_LETTER_TOPIC -> {
                return TopicChecks.topic(PastedName.in(value));
            }
            case TopicAttributes.SHARD -> TopicChecks.shard(value);
            case TopicAttributes.DEFAULT_CONSUMER, TopicAttributes.CONTENT_DEDUPLICATION -> {
                require(word.matches("true|false"), name, value, "true or false");
                return word;
            }
            case TopicAttributes.KEY_POINTER ->
                require(
                        value.matches("(?s)\\*|(?!.*~(?![01]))/.*"),
                        name,
                        value,
                        "a JSON Pointer, such as /device, or *");
            case TopicAttributes.FILTER -> {
                return checkedFilter(value);
            }
            default -> {}
        }
        return value;
    }

    private static void require(boolean holds, String name, String value, String what) {
        if (!holds) {
            throw TopicChecks.invalid(name + " is " + TopicChecks.shown(value) + ", but it must be " + what + ".");
        }
    }
}
