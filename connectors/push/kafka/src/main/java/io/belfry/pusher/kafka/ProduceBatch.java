package io.belfry.pusher.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Message;
import io.belfry.spi.push.PushRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.utils.Utils;

/** Records as one batch for one partition, which a broker appends whole or not at all. */
final class ProduceBatch {

    private static final short FIRST_VERSION = 3;
    private static final short LAST_VERSION_WITH_NAMES = 12;
    private static final int REPLICATION_MILLIS = 10_000;

    private ProduceBatch() {}

    /** As Kafka's own producer chooses it for a key. Records without one keep their order in the first, which stays when a topic gets more. */
    static int partitionOf(PushRecord record, int partitions) {
        return record.message()
                .key()
                .map(key -> Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % partitions)
                .orElse(0);
    }

    static ProduceRequest.Builder of(int partition, List<PushRecord> records, boolean acknowledged) {
        long now = System.currentTimeMillis();
        SimpleRecord[] encoded = records.stream()
                .map(record -> encode(record.message(), record.contentType(), record.id(), now))
                .toArray(SimpleRecord[]::new);
        ProduceRequestData data = new ProduceRequestData()
                .setAcks((short) (acknowledged ? -1 : 0))
                .setTimeoutMs(REPLICATION_MILLIS);
        data.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName(records.get(0).topic())
                        .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                .setIndex(partition)
                                .setRecords(MemoryRecords.withRecords(Compression.NONE, encoded)))));
        return new ProduceRequest.Builder(FIRST_VERSION, LAST_VERSION_WITH_NAMES, data);
    }

    /** The bytes of a batch that holds only this message, with the longer of the two content types. */
    static int sizeAtMost(Message message) {
        SimpleRecord record = encode(message, "text/plain; charset=utf-8", new UUID(0, 0).toString(), 0);
        return MemoryRecords.withRecords(Compression.NONE, record).sizeInBytes();
    }

    /** Stamps the record with the current time, or else its wait in Belfry would count against Kafka's retention. */
    private static SimpleRecord encode(Message message, String contentType, String id, long now) {
        List<Header> headers = new ArrayList<>();
        message.attributes()
                .forEach((name, value) -> headers.add(new RecordHeader(
                        name,
                        value.bytes().orElseGet(() -> value.text().orElseThrow().getBytes(UTF_8)))));
        // Consumers read the last header of a name, so no attribute can pose as these.
        headers.add(new RecordHeader("content-type", contentType.getBytes(UTF_8)));
        headers.add(new RecordHeader("belfry-id", id.getBytes(UTF_8)));
        return new SimpleRecord(
                now,
                message.key().map(key -> key.getBytes(UTF_8)).orElse(null),
                message.body().getBytes(UTF_8),
                headers.toArray(Header[]::new));
    }
}
