package io.belfry.model.wire;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.belfry.model.json.Excerpt;
import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.Misfit;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cursor over an event's body, which may be damaged or hostile. For one thread. */
public final class WireReader implements Closeable {
    private final JsonParser in;

    /** What is read from a body, starting on its first value. */
    public interface Reading<T> {
        T from(WireReader in) throws IOException;
    }

    private WireReader(JsonParser in) {
        this.in = in;
    }

    /** Reads from a body; whatever goes wrong is a {@link Misfit}. */
    public static <T> T read(byte[] bytes, int offset, Reading<T> reading) {
        if (!Smile.startsAt(bytes, offset)) {
            throw new Misfit("its bytes are damaged (the body has the wrong header)");
        }
        try (WireReader reader = new WireReader(Smile.FACTORY.createParser(bytes, offset, bytes.length - offset))) {
            reader.next();
            return reading.from(reader);
        } catch (IOException | RuntimeException e) {
            throw failure(e);
        }
    }

    private static Misfit failure(Exception e) {
        if (e instanceof Misfit misfit) {
            return misfit;
        }
        String detail = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
        return new Misfit("its bytes are damaged (" + Excerpt.plain(detail) + ")", e);
    }

    /** Moves to the next value. */
    public void next() throws IOException {
        if (!nextItem()) {
            throw new Misfit("its bytes are damaged (a value is missing)");
        }
    }

    /** Moves to an array's next item; false after the last. */
    public boolean nextItem() throws IOException {
        JsonToken token = in.nextToken();
        if (token == null) {
            throw new Misfit("its bytes are damaged (they end too early)");
        }
        return !token.isStructEnd();
    }

    /** Moves to an object's next name, or to its end, and tells whether the name is this one. */
    public boolean nextNameIs(FieldName expected) throws IOException {
        return in.nextFieldName(expected.encoded);
    }

    /** Moves to an object's next name; null after the last. */
    public @Nullable String nextName() throws IOException {
        in.nextToken();
        return name();
    }

    /** The name that the cursor is on; null at an object's end. */
    public @Nullable String name() throws IOException {
        if (in.currentToken() == JsonToken.END_OBJECT) {
            return null;
        }
        if (in.currentToken() != JsonToken.FIELD_NAME) {
            throw new Misfit("its bytes are damaged (they end too early)");
        }
        String name = in.currentName();
        return Escapes.isEscaped(name) ? Escapes.read(name).toString() : name;
    }

    public boolean isNull() {
        return in.currentToken() == JsonToken.VALUE_NULL;
    }

    public boolean isBinary() {
        return in.currentToken() == JsonToken.VALUE_EMBEDDED_OBJECT;
    }

    public byte[] binary() throws IOException {
        return in.getBinaryValue();
    }

    public void requireObject() throws IOException {
        if (in.currentToken() != JsonToken.START_OBJECT) {
            throw Misfit.expected("an object", json());
        }
    }

    public void requireArray() throws IOException {
        if (in.currentToken() != JsonToken.START_ARRAY) {
            throw Misfit.expected("an array", json());
        }
    }

    public void skip() throws IOException {
        in.skipChildren();
    }

    /** Reads the current value as unmodifiable JSON. */
    public @Nullable Object json() throws IOException {
        return switch (in.currentToken()) {
            case VALUE_STRING -> {
                String text = in.getText();
                yield Escapes.isEscaped(text) ? Escapes.read(text) : text;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> JsonNumbers.checked(in.getNumberValueExact());
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case VALUE_NULL -> null;
            case VALUE_EMBEDDED_OBJECT -> Base64.getEncoder().encodeToString(binary());
            case START_OBJECT -> object();
            case START_ARRAY -> array();
            default -> throw new Misfit("its bytes are damaged (a value is missing)");
        };
    }

    public Map<String, @Nullable Object> object() throws IOException {
        requireObject();
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = nextName(); name != null; name = nextName()) {
            next();
            members.put(name, json());
        }
        return members.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(members);
    }

    private List<@Nullable Object> array() throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (nextItem()) {
            items.add(json());
        }
        return items.isEmpty() ? Collections.emptyList() : Collections.unmodifiableList(items);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
