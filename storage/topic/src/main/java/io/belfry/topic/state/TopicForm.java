package io.belfry.topic.state;

import static java.util.Objects.requireNonNull;

import io.belfry.model.internal.StoredForm;
import io.belfry.topic.segment.SegmentStore;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A topic in a snapshot. Version 1 has room for the default consumer alone. It is written until the shard uses anything that needs
 * more, so that a member of an earlier release can load it. Version 3 adds what shards need.
 */
record TopicForm(SegmentStore store, int version) {
    private static final StoredForm<Map<String, RelayCommands.Sequence>> RELAYED =
            StoredForm.TEXT.mappedTo(RelayCommands.Sequence.FORM);

    Topic read(DataInput in) throws IOException {
        Topic topic = new Topic(
                in.readUTF(), in.readLong(), in.readLong(), in.readLong(), TopicSettings.FORM.read(in), store);
        topic.version = in.readLong();
        if (version == 1) {
            readFirst(in, topic);
            return topic;
        }
        topic.lastAppend = in.readLong();
        topic.totals.putAll(Total.COUNTS.read(in));
        topic.bind(Binding.FORM.readAll(in));
        topic.log().restore(in, version);
        topic.replay().restore(in.readLong(), in, version);
        topic.recentIds().restore(in);
        for (int left = in.readInt(); left > 0; left--) {
            topic.add(readConsumer(in, topic));
        }
        if (version > 2) {
            List<String> shards = StoredForm.TEXT.readAll(in);
            topic.shards = shards.equals(TopicRoute.UNPLACED) ? TopicRoute.UNPLACED : shards;
            topic.relayed.putAll(RELAYED.read(in));
            for (TopicConsumer consumer : topic.consumers()) {
                consumer.starts = StoredForm.LONG.readAll(in);
            }
        }
        return topic;
    }

    void write(DataOutput out, Topic topic) throws IOException {
        out.writeUTF(topic.name());
        out.writeLong(topic.incarnation());
        out.writeLong(topic.nonce());
        out.writeLong(topic.created().toEpochMilli());
        TopicSettings.FORM.write(out, topic.settings());
        out.writeLong(topic.version);
        if (version == 1) {
            writeFirst(out, topic, requireNonNull(topic.defaultConsumer()));
            return;
        }
        out.writeLong(topic.lastAppend);
        Total.COUNTS.write(out, topic.totals);
        Binding.FORM.writeAll(out, topic.bindings());
        topic.log().write(out, null);
        out.writeLong(topic.replay().bytes());
        topic.replay().write(out, version);
        topic.recentIds().write(out);
        out.writeInt(topic.consumers().size());
        for (TopicConsumer consumer : topic.consumers()) {
            writeConsumer(out, consumer);
        }
        if (version > 2) {
            StoredForm.TEXT.writeAll(out, topic.shards);
            RELAYED.write(out, topic.relayed);
            for (TopicConsumer consumer : topic.consumers()) {
                StoredForm.LONG.writeAll(out, consumer.starts);
            }
        }
    }

    private TopicConsumer readConsumer(DataInput in, Topic topic) throws IOException {
        TopicConsumer consumer = new TopicConsumer(topic, in.readUTF(), in.readLong(), in.readLong());
        consumer.version = in.readLong();
        try {
            consumer.configure(TopicSettings.ATTRIBUTES.read(in));
        } catch (IllegalArgumentException e) {
            throw new IOException("a consumer's attributes cannot be read", e);
        }
        consumer.lastReceive = in.readLong();
        consumer.pusher = new PusherReport(in.readUTF(), in.readUTF());
        consumer.totals.putAll(Total.COUNTS.read(in));
        consumer.backlog().restore(in.readLong(), in, version);
        return consumer;
    }

    private void writeConsumer(DataOutput out, TopicConsumer consumer) throws IOException {
        out.writeUTF(consumer.name());
        out.writeLong(consumer.incarnation);
        out.writeLong(consumer.createdWallMillis);
        out.writeLong(consumer.version);
        TopicSettings.ATTRIBUTES.write(out, consumer.attributes());
        out.writeLong(consumer.lastReceive);
        out.writeUTF(consumer.pusher.state());
        out.writeUTF(consumer.pusher.error());
        Total.COUNTS.write(out, consumer.totals);
        out.writeLong(consumer.backlog().bytes());
        consumer.backlog().write(out, version);
    }

    private void readFirst(DataInput in, Topic topic) throws IOException {
        TopicConsumer consumer = new TopicConsumer(
                topic, topic.name(), topic.incarnation(), topic.created().toEpochMilli());
        topic.add(consumer);
        consumer.lastReceive = in.readLong();
        topic.lastAppend = in.readLong();
        consumer.pusher = new PusherReport(in.readUTF(), in.readUTF());
        Total.COUNTS
                .read(in)
                .forEach((total, count) -> (total == Total.PUSHED || total == Total.REJECTED
                                ? topic.totals
                                : consumer.totals)
                        .put(total, count));
        topic.bind(Binding.FORM.readAll(in));
        long bytes = in.readLong();
        topic.log().restore(in, version);
        consumer.backlog().restore(bytes, in, version);
    }

    private void writeFirst(DataOutput out, Topic topic, TopicConsumer consumer) throws IOException {
        out.writeLong(consumer.lastReceive);
        out.writeLong(topic.lastAppend);
        out.writeUTF(consumer.pusher.state());
        out.writeUTF(consumer.pusher.error());
        Map<Total, Long> totals = new TreeMap<>(topic.totals);
        totals.putAll(consumer.totals);
        Total.COUNTS.write(out, totals);
        Binding.FORM.writeAll(out, topic.bindings());
        out.writeLong(consumer.backlog().bytes());
        topic.log().write(out, consumer.backlog()::countBetween);
        consumer.backlog().write(out, version);
    }
}
