package io.belfry.topic.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.StoredForm;

/**
 * Which notifications a topic gets.
 *
 * @param id never used again in the shard
 * @param filterJson as {@link CompiledFilter#toJson} writes it
 */
public record Binding(long id, String type, String filterJson) implements TopicView.Binding {
    private static final StoredForm<String> JSON = new StoredForm<>(
            in -> new String(TopicsState.BYTES.read(in), UTF_8),
            (out, json) -> TopicsState.BYTES.write(out, json.getBytes(UTF_8)));
    public static final StoredForm<Binding> FORM =
            StoredForm.fields(Binding.class, StoredForm.LONG, StoredForm.TEXT, JSON);

    @Override
    public NotificationFilter filter() {
        return CompiledFilter.parse(filterJson);
    }

    /** Whether it passes the same events, whatever its id. */
    public boolean isSameAs(Binding other) {
        return type.equals(other.type) && filterJson.equals(other.filterJson);
    }

    public long chars() {
        return (long) type.length() + filterJson.length();
    }
}
