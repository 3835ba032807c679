package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.segment.StoredEntry;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Appends encoded messages, all or none. It answers the topic's nonce and the first position, which give their ids. With a
 * key, a deduplication id or a delay among them it needs level 2, and answers each one's position.
 *
 * @param guard what must still be there: the topic's incarnation or the id of one of its bindings; or 0
 */
public record Push(String topic, long guard, List<byte[]> contents) implements TopicCommand {

    private static final int MAX_DEDUPLICATION_IDS = 300_000;

    /** The id of one of its messages, from its answer. */
    public static UUID idIn(long[] answer, int index) {
        return Topic.idOf(answer[0], answer.length == 2 ? answer[1] + index : answer[1 + index]);
    }

    public boolean needsLevelTwo() {
        for (byte[] content : contents) {
            if (MessageCodec.needsLevelTwo(content)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void write(DataOutput out) throws IOException {
        if (needsLevelTwo()) {
            out.writeByte(PushForm.KEYED_TAG);
            PushForm.FORM.write(out, this);
        } else {
            FORMS.write(out, this);
        }
    }

    @Override
    public long[] apply(TopicsState state) throws IOException {
        Topic target = state.require(topic).requireHeld();
        if (guard != 0
                && guard != target.incarnation()
                && target.bindings().stream().noneMatch(binding -> binding.id() == guard)) {
            throw new QueueException(
                    Reason.NO_SUCH_TOPIC, "The topic " + topic + " has been deleted, or no longer has that binding.");
        }
        TopicSettings settings = target.settings();
        long stored = 0;
        Set<UUID> newIds = new HashSet<>();
        for (byte[] content : contents) {
            int size = MessageCodec.messageSize(content);
            if (size > settings.maxEntrySize()) {
                throw refuse(
                        target,
                        Reason.TOO_LARGE,
                        "A message has " + size + " bytes, and the topic " + topic + " takes at most "
                                + settings.maxEntrySize() + ".");
            }
            if (StoredEntry.storedSize(content) > settings.quotaBytes()) {
                throw refuse(
                        target,
                        Reason.TOO_LARGE,
                        "A message is larger than the whole quota of the topic " + topic + ", " + settings.quotaBytes()
                                + " bytes.");
            }
            UUID id = MessageCodec.deduplicationDigest(content);
            if (id == null || (target.recentIds().positionOf(id) == 0 && newIds.add(id))) {
                stored += StoredEntry.storedSize(content);
            }
        }
        if (stored > 0 && target.refuses(stored)) {
            throw refuse(target, Reason.FULL, fullness(target));
        }
        if (!newIds.isEmpty() && newIds.size() + state.indexes().deduplicationIds() > MAX_DEDUPLICATION_IDS) {
            throw refuse(
                    target,
                    Reason.LIMIT,
                    "The topics remember at most " + MAX_DEDUPLICATION_IDS
                            + " deduplication ids, each for five minutes. Try again later.");
        }
        Optional<QueueException> undelayable = Delays.refusal(state, target, contents);
        if (undelayable.isPresent()) {
            throw refuse(
                    target,
                    undelayable.get().reason(),
                    String.valueOf(undelayable.get().getMessage()));
        }
        return append(state, target);
    }

    public static String fullness(Topic topic) {
        return "The topic " + topic.name() + " is at its quota of "
                + topic.settings().quotaBytes() + " bytes. " + remedy(topic);
    }

    /** Who holds a topic near its quota, and what to do about it. */
    public static String remedy(Topic topic) {
        String raise = "raise " + TopicAttributes.QUOTA_BYTES + ".";
        if (topic.isOutbox()) {
            return "So much waits to be relayed to it, since it is full or its shard has no leader. See belfry:shards, or "
                    + raise;
        }
        boolean byBytes = (double) topic.bytes() / topic.settings().quotaBytes() >= topic.partsFullness();
        Backlog largest = Collections.max(
                topic.backlogs(),
                Comparator.comparingLong(backlog -> byBytes ? backlog.bytes() : -backlog.keptFrom(0)));
        if (largest.equals(topic.replay())) {
            return topic.settings().replayMillis() == 0
                    ? "It has no consumer. Create one, or " + raise
                    : "It keeps its entries for replay. Shorten " + TopicAttributes.REPLAY_PERIOD + ", or " + raise;
        }
        TopicConsumer holder = topic.consumers().get(topic.backlogs().indexOf(largest));
        if (holder.isDefault() && topic.consumers().size() == 1) {
            return "Consume its entries, or " + raise;
        }
        return "Its consumer " + holder.name() + " holds it there, with a lag of "
                + (largest.visible() + largest.leased()) + " entries. Read, move or delete that consumer, or " + raise;
    }

    private long[] append(TopicsState state, Topic target) throws IOException {
        boolean keyed = needsLevelTwo();
        if (keyed) {
            state.useLevelTwo();
        }
        long[] answer = new long[keyed ? 1 + contents.size() : 2];
        answer[0] = target.nonce();
        answer[1] = target.log().next();
        for (int i = 0; i < contents.size(); i++) {
            UUID id = MessageCodec.deduplicationDigest(contents.get(i));
            long position = id == null ? 0 : target.recentIds().positionOf(id);
            if (position == 0) {
                position = target.log().next();
                target.append(contents.get(i), state.clock().wall(), state.now());
                if (id != null) {
                    target.recentIds().add(id, position, state.now());
                    state.indexes().onDeduplicationId(target);
                }
            }
            if (keyed) {
                answer[1 + i] = position;
            }
        }
        state.changed(target);
        return answer;
    }

    private QueueException refuse(Topic target, Reason reason, String why) {
        target.count(Total.REJECTED, contents.size());
        return new QueueException(reason, why + " Nothing was pushed.");
    }
}
