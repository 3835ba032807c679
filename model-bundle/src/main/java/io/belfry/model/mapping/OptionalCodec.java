package io.belfry.model.mapping;

import io.belfry.model.json.Pointer;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An {@code Optional}: its content, or null. */
final class OptionalCodec extends Codec {
    private final Codec content;

    OptionalCodec(Codec content) {
        this.content = content;
    }

    private static @Nullable Object unwrap(@Nullable Object value) {
        return value == null ? null : ((Optional<?>) value).orElse(null);
    }

    @Override
    void writePresent(WireWriter out, Object value) {
        content.write(out, unwrap(value));
    }

    @Override
    Object readPresent(WireReader in) {
        return Optional.ofNullable(content.readPresent(in));
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        return walk.of(content, unwrap(value));
    }

    @Override
    void requireMapped(Set<Class<?>> seen) {
        content.requireMapped(seen);
    }

    @Override
    Map<?, ?> overlayMembers(Map<?, ?> stored, Map<?, ?> known, Map<?, ?> next) {
        return content.overlayMembers(stored, known, next);
    }

    @Override
    @Nullable
    Object find(@Nullable Object value, Pointer pointer, int step) {
        return content.find(unwrap(value), pointer, step);
    }

    @Override
    Object absent() {
        return Optional.empty();
    }
}
