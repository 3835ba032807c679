package io.belfry.topic.state;

import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.model.internal.StoredForm;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * All that the catalogue says of a topic to one of its shards. The ids are the catalogue's, so a marker is good on
 * any member and means nothing to a later topic of that name.
 *
 * @param nonce differs between the partitions, as their entries' ids must
 */
record TopicDefinition(
        String name,
        long incarnation,
        long nonce,
        long created,
        TopicSettings settings,
        List<Binding> bindings,
        List<ConsumerDefinition> consumers) {
    static final StoredForm<TopicDefinition> FORM = StoredForm.fields(
            TopicDefinition.class,
            TEXT,
            LONG,
            LONG,
            LONG,
            TopicSettings.FORM,
            Binding.FORM.list(),
            StoredForm.fields(ConsumerDefinition.class, TEXT, LONG, LONG, LONG, TopicSettings.ATTRIBUTES)
                    .list());

    /**
     * One of its consumers.
     *
     * @param start where this incarnation of it begins in this partition
     */
    record ConsumerDefinition(String name, long incarnation, long created, long start, Map<String, String> attributes) {
        @Override
        public String toString() {
            return "the definition of the consumer " + name;
        }
    }

    static TopicDefinition of(Topic topic, String shard) {
        return new TopicDefinition(
                topic.name(),
                topic.incarnation(),
                nonceOn(topic, shard),
                topic.created().toEpochMilli(),
                topic.settings(),
                topic.bindings(),
                topic.consumers().stream()
                        .map(each -> new ConsumerDefinition(
                                each.name(),
                                each.incarnation(),
                                each.createdWallMillis,
                                each.startOn(shard),
                                each.attributes()))
                        .toList());
    }

    /** The partition on the default shard, if there is one, has the topic's own. */
    static long nonceOn(Topic topic, String shard) {
        return topic.nonce() + ((1L + topic.shards().indexOf(shard)) << Integer.SIZE);
    }

    /** Makes a shard's topic so. New consumers come before old ones go, so that they find the entries which those kept. */
    void applyTo(TopicsState state) throws IOException {
        Topic topic = state.find(name);
        if (topic == null || topic.nonce() != nonce) {
            state.delete(name);
            topic = state.add(name, incarnation, nonce, created, settings, TopicRoute.UNPLACED);
        }
        topic.configure(settings);
        topic.bind(bindings);
        for (ConsumerDefinition consumer : consumers) {
            apply(consumer, topic, state);
        }
        for (TopicConsumer present : topic.consumers()) {
            if (consumers.stream().noneMatch(wanted -> wanted.name().equals(present.name()))) {
                state.remove(present);
            }
        }
        state.redefined(topic);
    }

    /** Another topic may still have a consumer of that name, since its own definition is further back in the queue. */
    private static void apply(ConsumerDefinition wanted, Topic topic, TopicsState state) throws IOException {
        TopicConsumer consumer = state.findConsumer(wanted.name());
        if (consumer != null && (!consumer.topic().equals(topic) || consumer.createdWallMillis != wanted.created())) {
            state.remove(consumer);
            consumer = null;
        }
        if (consumer == null) {
            consumer = new TopicConsumer(topic, wanted.name(), wanted.incarnation(), wanted.created());
            consumer.configure(wanted.attributes());
            state.start(consumer, wanted.start());
            return;
        }
        consumer.configure(wanted.attributes());
        // A lower one comes from a catalogue that was restored from an older copy, and must not empty the backlog.
        if (wanted.incarnation() > consumer.incarnation) {
            consumer.seek(wanted.start(), state.now());
        }
        consumer.incarnation = wanted.incarnation();
    }
}
