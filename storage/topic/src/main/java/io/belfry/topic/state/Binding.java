package io.belfry.topic.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.CompiledFilter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Which notifications a topic gets.
 *
 * @param id never used again in the shard
 * @param filterJson as {@link CompiledFilter#toJson} writes it
 */
public record Binding(long id, String type, String filterJson) implements TopicView.Binding {
    static Binding read(DataInput in) throws IOException {
        return new Binding(in.readLong(), in.readUTF(), new String(TopicCommand.readBytes(in), UTF_8));
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(id);
        out.writeUTF(type);
        TopicCommand.writeBytes(out, filterJson.getBytes(UTF_8));
    }

    @Override
    public NotificationFilter filter() {
        return CompiledFilter.parse(filterJson);
    }
}
