package io.belfry.model.internal;

import io.belfry.model.file.UnicodeReader;
import io.belfry.model.json.Excerpt;
import io.belfry.model.json.JsonReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams the JSON objects of a file, in the layouts and encodings that {@link EventFile} takes. For one thread. */
public final class JsonFile implements Closeable {
    private static final int MAX_DEPTH = 200;

    private final String name;
    private final UnicodeReader text;
    private final JsonReader json;

    /** Opens a file in which no object holds more than about so many characters. */
    public JsonFile(Path file, int maxSize) throws IOException {
        name = Excerpt.plain(String.valueOf(file.getFileName()));
        text = new UnicodeReader(Files.newInputStream(file));
        json = new JsonReader(
                text,
                new JsonReader.Bounds(
                        maxSize,
                        "an object is larger than " + maxSize + " bytes",
                        MAX_DEPTH,
                        "an object is nested deeper than " + MAX_DEPTH));
    }

    /**
     * The next object, or null at the end.
     *
     * @throws IOException naming the file, the line and the cause if the file is malformed
     */
    public @Nullable Map<?, ?> next() throws IOException {
        try {
            if (!json.nextItem()) {
                return null;
            }
            Object value = json.value();
            if (value instanceof Map<?, ?> object) {
                return object;
            }
            throw refusal("expected an object, found " + Excerpt.of(value) + ".");
        } catch (JsonReader.Malformed e) {
            throw new IOException(
                    name + " line " + e.line() + ": " + e.getMessage() + " (column " + e.column() + ").", e);
        } catch (UnicodeReader.InvalidBytes e) {
            throw new IOException(name + " line " + e.line() + ": " + e.getMessage(), e);
        }
    }

    /** An error that names the file, and the line where the last object starts. */
    public IOException refusal(String cause) {
        return new IOException(name + " line " + json.line() + ": " + cause);
    }

    @Override
    public void close() throws IOException {
        try (text) {
            json.close();
        }
    }
}
