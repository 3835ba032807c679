package io.belfry.model.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The bytes of one type in the log and in snapshots. Forms are composed, so one declaration both reads and writes. Immutable.
 *
 * @param <T> what is stored
 */
public record StoredForm<T>(Decoder<T> decoder, Encoder<T> encoder) {
    public static final StoredForm<Boolean> FLAG = new StoredForm<>(DataInput::readBoolean, DataOutput::writeBoolean);
    public static final StoredForm<Integer> INT = new StoredForm<>(DataInput::readInt, DataOutput::writeInt);
    public static final StoredForm<Long> LONG = new StoredForm<>(DataInput::readLong, DataOutput::writeLong);
    public static final StoredForm<String> TEXT = new StoredForm<>(DataInput::readUTF, DataOutput::writeUTF);

    /** Reads one value. Damaged bytes are an {@link IOException}. */
    public interface Decoder<T> {
        T read(DataInput in) throws IOException;
    }

    /** Writes one value. */
    public interface Encoder<T> {
        void write(DataOutput out, T value) throws IOException;
    }

    /** Bytes after their length, which is checked before memory is taken for them. */
    public static StoredForm<byte[]> bytes(int maxLength) {
        return new StoredForm<>(
                in -> {
                    int length = in.readInt();
                    if (length < 0 || length > maxLength) {
                        throw new IOException("a field claims " + length + " bytes");
                    }
                    byte[] bytes = new byte[length];
                    in.readFully(bytes);
                    return bytes;
                },
                (out, bytes) -> {
                    out.writeInt(bytes.length);
                    out.write(bytes);
                });
    }

    /** One byte: the value's place in the list. */
    public static <T> StoredForm<T> oneOf(List<T> choices) {
        return new StoredForm<>(
                in -> {
                    int place = in.readUnsignedByte();
                    if (place >= choices.size()) {
                        throw new IOException("found " + place + " where one of " + choices + " belongs");
                    }
                    return choices.get(place);
                },
                (out, choice) -> out.writeByte(choices.indexOf(choice)));
    }

    /** A record's components in the order of their declaration, which is thus part of the format. Each has its form. */
    @SuppressWarnings("unchecked") // A form that does not fit its component fails on its first use.
    public static <R> StoredForm<R> fields(Class<R> record, StoredForm<?>... forms) {
        Method[] accessors = Stream.of(record.getRecordComponents())
                .map(RecordComponent::getAccessor)
                .toArray(Method[]::new);
        Constructor<R> constructor;
        try {
            constructor = record.getDeclaredConstructor(
                    Stream.of(accessors).map(Method::getReturnType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor.", e);
        }
        if (forms.length != accessors.length) {
            throw new IllegalArgumentException(
                    record + " needs " + accessors.length + " forms, not " + forms.length + ".");
        }
        constructor.setAccessible(true);
        AccessibleObject.setAccessible(accessors, true);
        return new StoredForm<>(
                in -> {
                    Object[] values = new Object[forms.length];
                    for (int i = 0; i < forms.length; i++) {
                        values[i] = forms[i].read(in);
                    }
                    try {
                        return constructor.newInstance(values);
                    } catch (ReflectiveOperationException e) {
                        throw new IOException("a " + record.getSimpleName() + " cannot be read", e);
                    }
                },
                (out, value) -> {
                    try {
                        for (int i = 0; i < forms.length; i++) {
                            ((StoredForm<Object>) forms[i]).write(out, accessors[i].invoke(value));
                        }
                    } catch (ReflectiveOperationException e) {
                        throw new IOException("a " + record.getSimpleName() + " cannot be written", e);
                    }
                });
    }

    public T read(DataInput in) throws IOException {
        return decoder.read(in);
    }

    public void write(DataOutput out, T value) throws IOException {
        encoder.write(out, value);
    }

    /** Reads a count, and so many values. */
    public List<T> readAll(DataInput in) throws IOException {
        List<T> items = new ArrayList<>(1);
        for (int left = in.readInt(); left > 0; left--) {
            items.add(read(in));
        }
        return Collections.unmodifiableList(items);
    }

    public void writeAll(DataOutput out, Collection<T> items) throws IOException {
        out.writeInt(items.size());
        for (T item : items) {
            write(out, item);
        }
    }

    public StoredForm<List<T>> list() {
        return new StoredForm<>(this::readAll, this::writeAll);
    }

    /** A flag, and the value if that is set. */
    public StoredForm<Optional<T>> optional() {
        return new StoredForm<>(in -> in.readBoolean() ? Optional.of(read(in)) : Optional.empty(), (out, value) -> {
            out.writeBoolean(value.isPresent());
            if (value.isPresent()) {
                write(out, value.get());
            }
        });
    }

    /** The form of another type, which is stored as this one. */
    public <V> StoredForm<V> via(Function<T, V> from, Function<V, T> to) {
        return new StoredForm<>(in -> from.apply(read(in)), (out, value) -> write(out, to.apply(value)));
    }

    /** A list of keys in this form, each before its value. */
    public <V> StoredForm<Map<T, V>> mappedTo(StoredForm<V> values) {
        return new StoredForm<>(
                in -> {
                    Map<T, V> map = new LinkedHashMap<>();
                    for (int left = in.readInt(); left > 0; left--) {
                        map.put(read(in), values.read(in));
                    }
                    return map;
                },
                (out, map) -> {
                    out.writeInt(map.size());
                    for (Map.Entry<T, V> entry : map.entrySet()) {
                        write(out, entry.getKey());
                        values.write(out, entry.getValue());
                    }
                });
    }
}
