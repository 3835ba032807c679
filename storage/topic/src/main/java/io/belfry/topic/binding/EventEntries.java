package io.belfry.topic.binding;

import io.belfry.api.Event;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.EventLine;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.TopicSettings;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a topic's bindings make entries of events.
 *
 * @param key where an entry's key is, unless all have {@code sameKey} or none
 * @param withClass whether an entry names the event's class, without which a listener of a supertype may not find its record
 */
public record EventEntries(@Nullable EventKey key, boolean sameKey, boolean withClass) {
    /** The attribute that names an event's class. */
    public static final String CLASS = "belfry.class";

    static final EventEntries PLAIN = new EventEntries(null, false, false);

    /** The pointer that gives all entries one key. */
    public static final String SAME_KEY = "*";

    private static final Pattern FIT_FOR_A_KEY = Pattern.compile("[ -~]{1,128}");

    static EventEntries of(TopicSettings settings) {
        String pointer = settings.keyPointer();
        return new EventEntries(
                pointer.startsWith("/") ? EventKey.at(pointer) : null,
                pointer.equals(SAME_KEY),
                settings.isDurableGroup());
    }

    Message messageOf(Event<?> event) {
        Message message = MessageCodec.messageOfJson(EventLine.of(event));
        String className = withClass ? EventLine.classNameOf(event) : "";
        if (!className.isEmpty()) {
            message = Message.of(message.body(), Map.of(CLASS, MessageAttribute.of("String", className)));
        }
        if (key != null) {
            return message.withKey(keyOf(key.json(event.payload())));
        }
        return sameKey ? message.withKey(SAME_KEY) : message;
    }

    /** Any value that is not short and plain text, or that is missing, goes by its hash. */
    private static String keyOf(@Nullable Object json) {
        String text = EventKey.textOf(json);
        return text != null && FIT_FOR_A_KEY.matcher(text).matches()
                ? text
                : "#" + Long.toHexString(EventKey.hashOf(json));
    }
}
