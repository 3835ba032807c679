package io.belfry.dispatcher.internal.wire;

import io.belfry.api.admin.Counter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what a {@link FrameWriter} wrote, and throws {@link WireException} at anything else. For one thread. */
public final class FrameReader {
    private static final Map<String, Counter> COUNTERS =
            Stream.of(Counter.values()).collect(Collectors.toUnmodifiableMap(Counter::word, counter -> counter));

    private final byte[] bytes;
    private final int end;
    private int position;

    public FrameReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    FrameReader(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < 63; shift += 7) {
            byte next = bytes[advance(1)];
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new WireException("a number is too long");
    }

    /** Reads a number that must not exceed {@code max}. */
    public int number(int max) {
        long value = number();
        if (value > max) {
            throw new WireException("found " + value + " where at most " + max + " fits");
        }
        return (int) value;
    }

    /** Reads how many items follow, each of at least one byte. */
    public int count() {
        return number(remaining());
    }

    /** Reads a count and that many items. */
    public <T> List<T> list(Function<FrameReader, T> item) {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(item.apply(this));
        }
        return List.copyOf(items);
    }

    /** Reads one of a list of choices by its place. */
    public <T> T oneOf(List<T> choices) {
        return choices.get(number(choices.size() - 1));
    }

    public long fixed(int width) {
        int start = advance(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | (bytes[start + i] & 0xFF);
        }
        return value;
    }

    public boolean flag() {
        return number(1) == 1;
    }

    public String text() {
        int length = count();
        return new String(bytes, advance(length), length, StandardCharsets.UTF_8);
    }

    /** Returns a copy, so that keeping it does not keep the whole frame. */
    public byte[] block() {
        int length = count();
        int start = advance(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    /** Skips counters that only a later release knows. */
    public Map<Counter, Long> counts() {
        Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        for (int left = count(); left > 0; left--) {
            Counter counter = COUNTERS.get(text());
            long amount = number();
            if (counter != null) {
                counts.put(counter, amount);
            }
        }
        return counts;
    }

    /** Takes the next bytes as a reader of their own. */
    FrameReader slice(int length) {
        int start = advance(length);
        return new FrameReader(bytes, start, start + length);
    }

    public int remaining() {
        return end - position;
    }

    void copyTo(FrameWriter target) {
        target.raw(bytes, position, remaining());
    }

    byte[] array() {
        return bytes;
    }

    /** Passes some bytes, and returns where in the {@link #array} they start. */
    int advance(int length) {
        if (length > remaining()) {
            throw new WireException("it ends too early");
        }
        position += length;
        return position - length;
    }
}
