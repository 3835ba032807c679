package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.segment.StoredEntry;
import java.io.IOException;
import java.util.List;

/**
 * Appends encoded messages, all or none. It answers the topic's nonce and the first position, which give their ids.
 *
 * @param guard what must still be there: the topic's incarnation or the id of one of its bindings; or 0
 */
public record Push(String topic, long guard, List<byte[]> contents) implements TopicCommand {

    @Override
    public long[] apply(TopicsState state) throws IOException {
        Topic target = state.require(topic);
        if (guard != 0
                && guard != target.incarnation()
                && target.bindings().stream().noneMatch(binding -> binding.id() == guard)) {
            throw new QueueException(
                    Reason.NO_SUCH_TOPIC, "The topic " + topic + " has been deleted, or no longer has that binding.");
        }
        TopicSettings settings = target.settings();
        long stored = 0;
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
            stored += StoredEntry.storedSize(content);
        }
        if (target.refuses(stored)) {
            throw refuse(target, Reason.FULL, fullness(target));
        }
        long first = target.log().next();
        for (byte[] content : contents) {
            target.append(content, state.clock().wall(), state.now());
        }
        state.changed(target);
        return new long[] {target.nonce(), first};
    }

    public static String fullness(Topic topic) {
        return "The topic " + topic.name() + " is at its quota of "
                + topic.settings().quotaBytes() + " bytes. Consume its entries, or raise " + TopicAttributes.QUOTA_BYTES
                + ".";
    }

    private QueueException refuse(Topic target, Reason reason, String why) {
        target.count(Total.REJECTED, contents.size());
        return new QueueException(reason, why + " Nothing was pushed.");
    }
}
