package io.belfry.model.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads strict JSON into unmodifiable values, each within a size and a depth. For one thread. */
public final class JsonReader implements Closeable {
    private static final int MAX_TEXT_DEPTH = 900;

    /** Small objects take forty times their text, so a bound on the text alone would let a few megabytes fill the heap. */
    public static final long MAX_MEMORY = Runtime.getRuntime().maxMemory() / 8;

    // What each takes in the heap, beside its characters.
    private static final int OBJECT_BYTES = 168;
    private static final int MEMBER_BYTES = 40;
    private static final int ARRAY_BYTES = 104;
    private static final int STRING_BYTES = 40;
    private static final int DECIMAL_BYTES = 40;
    private static final int BOX_BYTES = 16;
    private static final int SLOT_BYTES = 6;

    private static final Buffers BUFFERS = new Buffers();
    private static final JsonFactory UNSIZED = factory(Integer.MAX_VALUE);
    /** What Jackson's messages say about its own settings, which a user cannot act on. */
    private static final Pattern JACKSON_HINTS =
            Pattern.compile("(?s)(: enable `| \\(not recognized as one| \\(for \\w+ starting| \\(consider enabling).*");

    /** Text that is not acceptable, and where. */
    public static final class Malformed extends IOException {
        private final long line;
        private final long column;

        Malformed(String cause, JsonLocation place) {
            super(cause);
            line = place.getLineNr();
            column = place.getColumnNr();
        }

        public long line() {
            return line;
        }

        public long column() {
            return column;
        }
    }

    /** How large a value may be, and what to say of one that is larger. */
    public record Bounds(int size, String tooLarge, int depth, String tooDeep) {}

    private final JsonParser parser;
    private final Bounds bounds;
    private boolean inArray;
    private long room;
    private long memory;
    private long granted = Long.MAX_VALUE;
    private LongUnaryOperator grant = LongUnaryOperator.identity();
    private long line;

    public JsonReader(Reader text, Bounds bounds) throws IOException {
        this(factory(bounds.size()).createParser(text), bounds);
    }

    private JsonReader(JsonParser parser, Bounds bounds) {
        this.parser = parser;
        this.bounds = bounds;
    }

    private static JsonFactory factory(int maxString) {
        return JsonFactory.builder()
                .recyclerPool(BUFFERS)
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(maxString)
                        .maxNameLength(maxString)
                        .maxNumberLength(JsonNumbers.MAX_DIGITS)
                        .build())
                .build();
    }

    /** Reads a text that is exactly one value. */
    public static @Nullable Object parse(String text) {
        return parse(text, null, Long.MAX_VALUE);
    }

    /** The same, and throws an {@link IllegalStateException} once the value takes more memory than given, whatever the heap. */
    public static @Nullable Object parse(String text, long maxMemory) {
        return parse(text, null, maxMemory);
    }

    /** Reads a text that the last item holds, and counts its memory as that item's. */
    public @Nullable Object within(String text) {
        return parse(text, this, Long.MAX_VALUE);
    }

    /** Sets a callback for an item that outgrows its memory grant. It gets the bytes needed, and returns at least that or throws. */
    public void askForMemory(LongUnaryOperator asked) {
        grant = asked;
        granted = 0;
    }

    private static @Nullable Object parse(String text, @Nullable JsonReader outer, long maxMemory) {
        Bounds bounds = new Bounds(
                Integer.MAX_VALUE, "it is too large", MAX_TEXT_DEPTH, "it is nested deeper than " + MAX_TEXT_DEPTH);
        String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
        try (JsonReader reader = new JsonReader(UNSIZED.createParser(new StringReader(bare)), bounds)) {
            if (outer == null) {
                if (maxMemory < Long.MAX_VALUE) {
                    reader.granted = maxMemory;
                    reader.grant = needed -> {
                        throw new IllegalStateException("The value takes over " + maxMemory + " bytes.");
                    };
                }
                return reader.only();
            }
            reader.granted = outer.granted - outer.memory;
            reader.grant = needed -> outer.grant.applyAsLong(outer.memory + needed) - outer.memory;
            Object value = reader.only();
            outer.memory += reader.memory;
            return value;
        } catch (Malformed e) {
            throw new IllegalArgumentException(
                    "Not valid JSON at line " + e.line() + ", column " + e.column() + ": " + e.getMessage() + ".", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private @Nullable Object only() throws IOException {
        try {
            if (parser.nextToken() == null) {
                throw new Malformed("there is no value", parser.currentLocation());
            }
            Object value = value();
            if (parser.nextToken() != null) {
                throw new Malformed("more follows the value", parser.currentTokenLocation());
            }
            return value;
        } catch (JsonProcessingException e) {
            throw malformed(e);
        }
    }

    /** Moves to the next top-level value, or to the next item of a top-level array. Returns false at the end. */
    public boolean nextItem() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                token = parser.nextToken();
            }
            line = parser.currentTokenLocation().getLineNr();
            return token != null;
        } catch (JsonProcessingException e) {
            throw malformed(e);
        }
    }

    /** Where the current item starts. */
    public long line() {
        return line;
    }

    /** About what the last item takes in the heap. */
    public long memory() {
        return memory;
    }

    /** Reads the current item. */
    public @Nullable Object value() throws IOException {
        room = bounds.size();
        memory = 0;
        try {
            return value(1);
        } catch (JsonProcessingException e) {
            throw malformed(e);
        }
    }

    private @Nullable Object value(int depth) throws IOException {
        JsonToken token = parser.currentToken();
        spend(1);
        occupy(SLOT_BYTES);
        if (token.isStructStart() && depth > bounds.depth()) {
            throw new Malformed(bounds.tooDeep(), parser.currentTokenLocation());
        }
        return switch (token) {
            case START_OBJECT -> object(depth);
            case START_ARRAY -> array(depth);
            case VALUE_STRING -> spend(parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(token);
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> null;
        };
    }

    private Map<String, @Nullable Object> object(int depth) throws IOException {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (members.containsKey(spend(name))) {
                throw new Malformed("the key " + Excerpt.of(name) + " appears twice", parser.currentTokenLocation());
            }
            occupy(MEMBER_BYTES + (members.isEmpty() ? OBJECT_BYTES : 0));
            parser.nextToken();
            members.put(name, value(depth + 1));
        }
        return members.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(members);
    }

    private List<@Nullable Object> array(int depth) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            occupy(items.isEmpty() ? ARRAY_BYTES : 0);
            items.add(value(depth + 1));
        }
        return items.isEmpty() ? Collections.emptyList() : Collections.unmodifiableList(items);
    }

    private Number number(JsonToken token) throws IOException {
        try {
            if (token == JsonToken.VALUE_NUMBER_INT) {
                spend(parser.getTextLength() / 3);
                // The JDK shares the boxes of small numbers.
                occupy(parser.getTextLength() < 3 ? 0 : BOX_BYTES + parser.getTextLength() / 2);
                return parser.getNumberValue();
            }
            String text = parser.getText();
            BigDecimal value = new BigDecimal(text);
            spend(value.precision() / 3);
            occupy(DECIMAL_BYTES + value.precision() / 2);
            if (value.signum() == 0 && text.startsWith("-")) {
                // A BigDecimal has no negative zero.
                return -0.0;
            }
            return value;
        } catch (NumberFormatException e) {
            throw new Malformed("a number's exponent is out of range", parser.currentTokenLocation());
        }
    }

    private String spend(String text) throws Malformed {
        spend(text.length());
        occupy(STRING_BYTES + (long) text.length());
        return text;
    }

    private void occupy(long bytes) throws Malformed {
        memory += bytes;
        if (memory > granted) {
            granted = grant.applyAsLong(memory);
        }
        if (memory > MAX_MEMORY) {
            throw new Malformed(
                    "it holds so many values that it would take over " + (MAX_MEMORY >> 20)
                            + " MiB of memory, an eighth of the heap; split it",
                    parser.currentTokenLocation());
        }
    }

    /** Charges the size limit. Callers count less than any encoding takes, so only what cannot fit is refused here. */
    private void spend(int size) throws Malformed {
        room -= size;
        if (room < 0) {
            throw new Malformed(bounds.tooLarge(), parser.currentTokenLocation());
        }
    }

    private Malformed malformed(JsonProcessingException e) {
        String cause = e.getOriginalMessage();
        if (e instanceof StreamConstraintsException) {
            cause = cause.startsWith("Number")
                    ? "a number has more than " + JsonNumbers.MAX_DIGITS + " digits"
                    : bounds.tooLarge();
        } else if (e instanceof JsonEOFException || cause.startsWith("Unexpected end-of-input")) {
            cause = "the text ends inside a value";
        } else {
            cause = Excerpt.plain(JACKSON_HINTS.matcher(cause).replaceFirst(""));
            cause = Character.toLowerCase(cause.charAt(0)) + cause.substring(1);
        }
        return new Malformed(cause, e.getLocation() == null ? parser.currentLocation() : e.getLocation());
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
