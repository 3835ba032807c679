package io.belfry.pusher.kafka;

import io.belfry.spi.push.EndpointBusyException;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.PushRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.errors.InvalidMetadataException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.requests.ProduceResponse;

/** Sends one batch at a time to the leader of its partition, which is chosen by the records' keys. */
final class KafkaLink implements Link {
    private static final int MAX_SESSIONS = 8;
    private static final int MAX_LEADERS = 1_024;

    /** How often to look up the leader again. A new topic or a moved leader takes a moment, which is no failure of a record. */
    private static final int SEARCHES = 6;

    private static final int FIRST_PAUSE_MILLIS = 50;

    private static final class RecordRefused extends IOException {
        private static final long serialVersionUID = 1L;

        RecordRefused(String message) {
            super(message);
        }
    }

    private final KafkaAccess access;
    private final Map<BrokerAddress, BrokerConnection> sessions = new LinkedHashMap<>(16, 0.75f, true);

    /** The leader of each of a topic's partitions, where it has one. */
    private final Map<String, List<Optional<BrokerAddress>>> leaders = new LinkedHashMap<>();

    KafkaLink(KafkaAccess access) {
        this.access = access;
    }

    /** Only Kafka's refusal of a record counts as its failure. Other errors count as busy, since a lost broker or leader is replaced. */
    @Override
    public int send(List<PushRecord> records) throws IOException, InterruptedException {
        try {
            return appendOnAnySession(records);
        } catch (RecordRefused e) {
            throw e;
        } catch (IOException e) {
            var busy = new EndpointBusyException(String.valueOf(e.getMessage()), Duration.ZERO);
            busy.initCause(e);
            throw busy;
        }
    }

    private int appendOnAnySession(List<PushRecord> records) throws IOException, InterruptedException {
        if (!sessions.isEmpty()) {
            try {
                return append(records);
            } catch (BrokerConnection.Lost e) {
                // Brokers close connections that are idle or whose login has run out.
                close();
            }
        }
        return append(records);
    }

    /** After a failure the partitions that had their records get them again, still in order. */
    private int append(List<PushRecord> records) throws IOException, InterruptedException {
        String topic = records.get(0).topic();
        List<PushRecord> left = records;
        int count = records.size();
        for (int search = 0; !left.isEmpty(); ) {
            Errors error = leaders.containsKey(topic) ? Errors.NONE : findLeaders(topic);
            List<Optional<BrokerAddress>> partitions = leaders.get(topic);
            List<PushRecord> batch = List.of();
            if (partitions != null) {
                int partition = ProduceBatch.partitionOf(left.get(0), partitions.size());
                batch = left.stream()
                        .filter(record -> ProduceBatch.partitionOf(record, partitions.size()) == partition)
                        .limit(count)
                        .toList();
                Optional<BrokerAddress> leader = partitions.get(partition);
                error = leader.isEmpty()
                        ? Errors.LEADER_NOT_AVAILABLE
                        : produce(session(leader.get()), partition, batch);
            }
            if (error == Errors.NONE) {
                if (batch.equals(records.subList(0, batch.size())) && count < records.size()) {
                    return batch.size();
                }
                Set<PushRecord> sent = Collections.newSetFromMap(new IdentityHashMap<>());
                sent.addAll(batch);
                left = left.stream().filter(record -> !sent.contains(record)).toList();
            } else if (batch.size() > 1
                    && (error == Errors.MESSAGE_TOO_LARGE || error == Errors.RECORD_LIST_TOO_LARGE)) {
                count = batch.size() / 2;
            } else if (error.exception() instanceof InvalidMetadataException && search < SEARCHES) {
                leaders.remove(topic);
                Thread.sleep((long) FIRST_PAUSE_MILLIS << search++);
            } else {
                String refusal = "Kafka refused a record for " + topic + " with " + error + ": " + error.message();
                throw error.exception() instanceof RetriableException && error != Errors.CORRUPT_MESSAGE
                        ? new IOException(refusal)
                        : new RecordRefused(refusal);
            }
        }
        return records.size();
    }

    private Errors produce(BrokerConnection leader, int partition, List<PushRecord> records) throws IOException {
        if (!access.acknowledged()) {
            leader.send(ProduceBatch.of(partition, records, false));
            // Once this is answered the broker has read the batch, so the next cannot overtake it on another link.
            leader.greet();
            return Errors.NONE;
        }
        return leader.call(ProduceBatch.of(partition, records, true), ProduceResponse.class).data().responses().stream()
                .flatMap(topic -> topic.partitionResponses().stream())
                .map(answer -> Errors.forCode(answer.errorCode()))
                .findFirst()
                .orElse(Errors.UNKNOWN_SERVER_ERROR);
    }

    private Errors findLeaders(String topic) throws IOException {
        MetadataResponseData cluster = anySession()
                .call(new MetadataRequest.Builder(List.of(topic), true), MetadataResponse.class)
                .data();
        MetadataResponseTopic found = cluster.topics().find(topic);
        if (found == null || found.errorCode() != Errors.NONE.code()) {
            return found == null ? Errors.UNKNOWN_TOPIC_OR_PARTITION : Errors.forCode(found.errorCode());
        }
        if (leaders.size() >= MAX_LEADERS) {
            leaders.clear();
        }
        if (found.partitions().isEmpty()) {
            return Errors.LEADER_NOT_AVAILABLE;
        }
        leaders.put(
                topic,
                found.partitions().stream()
                        .sorted(Comparator.comparingInt(partition -> partition.partitionIndex()))
                        .map(partition -> Optional.ofNullable(cluster.brokers().find(partition.leaderId()))
                                .map(leader -> new BrokerAddress(leader.host(), leader.port())))
                        .toList());
        return Errors.NONE;
    }

    /** The failure that is reported is the first broker's, which is the one in the URL. */
    private BrokerConnection anySession() throws IOException {
        if (!sessions.isEmpty()) {
            return sessions.values().iterator().next();
        }
        List<IOException> failures = new ArrayList<>();
        for (BrokerAddress broker : access.bootstrap()) {
            try {
                return session(broker);
            } catch (IOException e) {
                failures.add(e);
            }
        }
        throw failures.get(0);
    }

    private BrokerConnection session(BrokerAddress broker) throws IOException {
        BrokerConnection session = sessions.get(broker);
        if (session == null) {
            if (sessions.size() >= MAX_SESSIONS) {
                BrokerConnection eldest = sessions.values().iterator().next();
                sessions.remove(eldest.broker());
                eldest.close();
            }
            session = BrokerConnection.open(broker, access);
            sessions.put(broker, session);
        }
        return session;
    }

    @Override
    public void close() throws IOException {
        List<BrokerConnection> open = List.copyOf(sessions.values());
        sessions.clear();
        leaders.clear();
        for (BrokerConnection session : open) {
            session.close();
        }
    }
}
