package io.belfry.monitor.web.page;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON object in the making. */
final class JsonObjectBuilder {
    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

    JsonObjectBuilder with(String name, Object value) {
        members.put(name, value instanceof Optional<?> maybe ? maybe.orElse(null) : value);
        return this;
    }

    /** Adds the first of some items as {@code name}, and how many there are in all as {@code nameTotal}. */
    <T> JsonObjectBuilder withFirst(int limit, String name, List<T> items, Function<T, Object> json) {
        return with(name, items.stream().limit(limit).map(json).toList()).with(name + "Total", items.size());
    }

    Map<String, @Nullable Object> json() {
        return members;
    }
}
