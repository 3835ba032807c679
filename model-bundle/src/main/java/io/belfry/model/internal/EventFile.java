package io.belfry.model.internal;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Priority;
import io.belfry.model.file.EventForms;
import io.belfry.model.file.UnicodeReader;
import io.belfry.model.json.Excerpt;
import io.belfry.model.json.JsonReader;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Streams the events of a file; memory does not grow with the file or with an oversized event. For one thread. */
public final class EventFile implements Closeable {
    /** Stands in for the default publisher id in the size check, at the longest that is allowed for. */
    private static final String MEMBER_NAME = "x".repeat(255);
    /** What the text may hold beyond the event: field names, an id, and the wrappers of the RFC 8040 form. */
    private static final int WRAPPER_SIZE = 1024;

    private static final int WRAPPER_DEPTH = 2;

    /** The most heap bytes that one byte of JSON text can take once parsed. Nested arrays are the worst case. */
    private static final int MEMORY_PER_BYTE = 56;

    /**
     * One event, which is known to encode within the limits.
     *
     * @param line where it starts, from 1
     */
    public record Entry(
            JsonNotification notification,
            Optional<String> publisherId,
            Optional<Priority> priority,
            Map<String, @Nullable Object> context,
            Map<String, @Nullable Object> metadata,
            long line) {
        /**
         * What it is published with.
         *
         * @param asked a priority that wins over its own
         */
        public MessageProperties properties(Optional<Priority> asked, Guarantee guarantee) {
            MessageProperties.Builder properties = MessageProperties.builder()
                    .priority(asked.or(this::priority).orElse(Priority.NORMAL))
                    .guarantee(guarantee)
                    .context(context)
                    .metadata(metadata);
            publisherId.ifPresent(properties::publisherId);
            return properties.build();
        }
    }

    private final String name;
    private final EventLimits limits;
    private final Optional<String> type;
    private final UnicodeReader text;
    private final JsonReader json;

    private EventFile(String name, EventLimits limits, Optional<String> type, UnicodeReader text) throws IOException {
        this.type = type;
        this.name = name;
        this.limits = limits;
        this.text = text;
        json = new JsonReader(
                text,
                new JsonReader.Bounds(
                        limits.maxBytes() + WRAPPER_SIZE,
                        WireWriter.tooLarge(limits.maxBytes()),
                        limits.maxDepth() + WRAPPER_DEPTH,
                        WireWriter.tooDeep(limits.maxDepth())));
    }

    /** Opens a file of oslo objects or RFC 8040 notifications: one after another, or in an array. */
    public static EventFile open(Path file, EventLimits limits) throws IOException {
        String path = Excerpt.plain(file.toString());
        if (Files.isDirectory(file)) {
            throw new IOException(path + " is a folder, not a file of events.");
        }
        try {
            return new EventFile(
                    Excerpt.plain(String.valueOf(file.getFileName())),
                    limits,
                    Optional.empty(),
                    new UnicodeReader(Files.newInputStream(file)));
        } catch (NoSuchFileException e) {
            throw new IOException(path + " does not exist.", e);
        } catch (AccessDeniedException e) {
            throw new IOException(path + " cannot be read: permission denied.", e);
        }
    }

    /**
     * Reads the same from a stream.
     *
     * @param name what errors call it
     * @param type if given, each object is not an event but the payload of one with this type
     */
    public static EventFile read(String name, InputStream in, EventLimits limits, Optional<String> type)
            throws IOException {
        return new EventFile(name, limits, type, new UnicodeReader(in));
    }

    /**
     * The next event, or null at the end.
     *
     * @throws IOException naming the file, the line and the cause if the file is malformed
     */
    public @Nullable Entry next() throws IOException {
        long start = Long.MAX_VALUE;
        try {
            if (!json.nextItem()) {
                return null;
            }
            start = json.line();
            return checked(EventForms.read(whole(json.value()), json::within));
        } catch (JsonReader.Malformed e) {
            // A missing brace or quote is noticed only on a later line.
            String from = start < e.line() ? ", in the event that starts on line " + start : "";
            throw refusal(e.line(), e.getMessage() + " (column " + e.column() + from + ").", e);
        } catch (UnicodeReader.InvalidBytes e) {
            throw refusal(e.line(), e.getMessage(), e);
        } catch (ValueException e) {
            throw refusal(start, e.describe() + ".", e);
        } catch (EventFormatException | IllegalArgumentException e) {
            throw refusal(start, e.getMessage(), e);
        }
    }

    private @Nullable Object whole(@Nullable Object item) {
        if (type.isEmpty()) {
            return item;
        }
        Map<String, @Nullable Object> event = new HashMap<>();
        event.put("event_type", type.get());
        event.put("payload", item);
        return event;
    }

    private Entry checked(EventForms.Parts parts) {
        JsonNotification notification = JsonNotification.of(parts.type(), parts.payload());
        MessageProperties properties = MessageProperties.builder()
                .context(parts.context())
                .metadata(parts.metadata())
                .build();
        BrokerEvent.of(notification, properties, parts.publisherId().orElse(MEMBER_NAME), 0, 0, 0)
                .encode(limits);
        return new Entry(
                notification,
                parts.publisherId(),
                parts.priority(),
                properties.context(),
                properties.metadata(),
                json.line());
    }

    private IOException refusal(long line, @Nullable String cause, Exception origin) {
        return new IOException(name + " line " + line + ": " + cause, origin);
    }

    /** As {@link JsonReader#askForMemory}. */
    public void askForMemory(LongUnaryOperator asked) {
        json.askForMemory(asked);
    }

    /** About what the last entry takes in the heap. Reading it takes twice as much for a moment. */
    public long memory() {
        return json.memory();
    }

    /** The most that {@link #memory} can be in a text of so many bytes. */
    public static long memoryAtMost(long textBytes) {
        return Math.min(JsonReader.MAX_MEMORY, MEMORY_PER_BYTE * textBytes);
    }

    /** How far into the file reading has come; a few kilobytes ahead of the last entry. */
    public long bytesRead() {
        return text.bytesRead();
    }

    @Override
    public void close() throws IOException {
        try (text) {
            json.close();
        }
    }
}
