package io.belfry.model.mapping;

import static java.util.Objects.requireNonNull;

import io.belfry.api.EventType;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A sealed interface of records: an object with one member, named after the record that it holds. */
final class ChoiceCodec extends Codec {
    private final Map<Class<?>, String> names = new HashMap<>();
    private final Map<String, Class<?>> cases = new TreeMap<>();

    private ChoiceCodec() {}

    static Codec of(Class<?> sealed) {
        ChoiceCodec codec = new ChoiceCodec();
        for (Class<?> type : Codecs.sealedFamily(sealed)) {
            if (type.isRecord()) {
                EventType annotation = type.getAnnotation(EventType.class);
                String name = annotation == null ? type.getSimpleName() : annotation.value();
                codec.names.put(type, name);
                if (codec.cases.put(name, type) != null) {
                    return new UnmappedCodec(sealed.getName() + " has two records called " + name
                            + "; give one another name with @EventType");
                }
            } else if (!type.isSealed() || !type.isInterface()) {
                return new UnmappedCodec(sealed.getName() + " permits " + type.getName() + ", which is not a record");
            }
        }
        return codec;
    }

    @Override
    void writePresent(WireWriter out, Object value) {
        String name = requireNonNull(names.get(value.getClass()));
        out.startObject();
        out.text(name);
        try {
            RecordCodec.of(value.getClass()).writePresent(out, value);
        } catch (ValueException e) {
            throw e.within(name);
        }
        out.end();
    }

    @Override
    Object readPresent(WireReader in) {
        in.requireObject();
        String name = in.nextName();
        Class<?> type = name == null ? null : cases.get(name);
        if (name == null || type == null) {
            throw ValueException.expected("one member out of " + cases.keySet(), name == null ? Pointer.MISSING : name);
        }
        in.next();
        Object value;
        try {
            value = RecordCodec.of(type).readPresent(in);
        } catch (ValueException e) {
            throw e.within(name);
        }
        if (in.nextName() != null) {
            throw new ValueException("expected one member out of " + cases.keySet() + ", found several");
        }
        return value;
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        return walk.of(RecordCodec.of(value.getClass()), value);
    }

    @Override
    void requireMapped(Set<Class<?>> seen) {
        cases.forEach((name, type) -> {
            try {
                RecordCodec.of(type).requireMapped(seen);
            } catch (ValueException e) {
                throw e.within(name);
            }
        });
    }

    @Override
    Map<?, ?> overlayMembers(Map<?, ?> stored, Map<?, ?> known, Map<?, ?> next) {
        Object name = next.keySet().iterator().next();
        return stored.containsKey(name)
                ? Collections.singletonMap(
                        name,
                        RecordCodec.of(requireNonNull(cases.get(name)))
                                .overlay(stored.get(name), known.get(name), next.get(name)))
                : next;
    }

    @Override
    @Nullable
    Object findInside(Object value, Pointer pointer, int step) {
        return pointer.name(step).equals(names.get(value.getClass()))
                ? RecordCodec.of(value.getClass()).find(value, pointer, step + 1)
                : Pointer.MISSING;
    }
}
