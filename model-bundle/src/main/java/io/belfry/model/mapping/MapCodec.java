package io.belfry.model.mapping;

import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map whose keys are strings, whole numbers or other scalars with a text: a JSON object. */
final class MapCodec extends Codec {
    private final ScalarCodec keys;
    private final Codec values;

    MapCodec(ScalarCodec keys, Codec values) {
        this.keys = keys;
        this.values = values;
    }

    private String nameOf(@Nullable Object key) {
        if (key == null) {
            throw new ValueException("a map has the key null, which JSON cannot hold");
        }
        return keys.view(key).toString();
    }

    @Override
    void writePresent(WireWriter out, Object value) {
        out.startObject();
        for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
            String name = nameOf(member.getKey());
            try {
                out.text(name);
                values.write(out, member.getValue());
            } catch (RuntimeException e) {
                throw ValueException.of(e).within(name);
            }
        }
        out.end();
    }

    @Override
    Object readPresent(WireReader in) {
        in.requireObject();
        Map<Object, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = in.nextName(); name != null; name = in.nextName()) {
            try {
                Object key = keys.fromJson(name);
                if (members.containsKey(key)) {
                    throw new ValueException("an earlier key means the same");
                }
                in.next();
                members.put(key, values.read(in));
            } catch (ValueException e) {
                throw e.within(name);
            }
        }
        return Collections.unmodifiableMap(members);
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        return walk.ofMap(keys, values, (Map<?, ?>) value);
    }

    @Override
    void requireMapped(Set<Class<?>> seen) {
        keys.requireMapped(seen);
        values.requireMapped(seen);
    }

    /** A key keeps the spelling that it has in the tree, such as {@code ::1}, where this codec would write another. */
    @Override
    Map<?, ?> overlayMembers(Map<?, ?> stored, Map<?, ?> known, Map<?, ?> next) {
        Map<Object, @Nullable Object> added = new LinkedHashMap<>(next);
        Map<Object, @Nullable Object> members = new LinkedHashMap<>();
        stored.forEach((spelling, value) -> {
            String name = nameOf(keys.fromJson(spelling));
            if (next.containsKey(name)) {
                members.put(spelling, values.overlay(value, known.get(name), added.remove(name)));
            }
        });
        members.putAll(added);
        return members;
    }

    /** Compares names instead of calling {@code get}, since the map's own key equality (ignoring case, say) is lost on other members. */
    @Override
    @Nullable
    Object findInside(Object value, Pointer pointer, int step) {
        for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
            if (nameOf(member.getKey()).equals(pointer.name(step))) {
                return values.find(member.getValue(), pointer, step + 1);
            }
        }
        return Pointer.MISSING;
    }
}
