package io.belfry.model.internal;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The stored forms of a family of commands: a byte that tells the record, and then {@linkplain StoredForm#fields its fields}. Safe
 * for any thread once all are added.
 *
 * @param <T> the family
 */
public final class TaggedForms<T> {
    private final Map<Integer, StoredForm.Decoder<? extends T>> decoders = new HashMap<>();
    private final Map<Class<?>, StoredForm.Encoder<T>> encoders = new HashMap<>();

    public <R extends T> TaggedForms<T> add(int tag, Class<R> record, StoredForm<?>... fields) {
        return addDirect(tag, record, StoredForm.fields(record, fields));
    }

    /** Adds a record with a form of its own, which spares a frequent command the reflection. */
    public <R extends T> TaggedForms<T> addDirect(int tag, Class<R> record, StoredForm<R> form) {
        encoders.put(record, (out, command) -> {
            out.writeByte(tag);
            form.write(out, record.cast(command));
        });
        return addOld(tag, form.decoder());
    }

    /** Adds a tag that this does not write: one of an earlier release, or a record's second. */
    public TaggedForms<T> addOld(int tag, StoredForm.Decoder<? extends T> decoder) {
        decoders.put(tag, decoder);
        return this;
    }

    public boolean has(int tag) {
        return decoders.containsKey(tag);
    }

    public void write(DataOutput out, T command) throws IOException {
        requireNonNull(encoders.get(command.getClass())).write(out, command);
    }

    public T decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        int tag = in.readByte();
        StoredForm.Decoder<? extends T> decoder = decoders.get(tag);
        if (decoder == null) {
            throw new IOException("a command has the unknown tag " + tag);
        }
        return decoder.read(in);
    }
}
