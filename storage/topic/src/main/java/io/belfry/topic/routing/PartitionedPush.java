package io.belfry.topic.routing;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.Push;
import io.belfry.topic.state.TopicRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * One call's encoded messages, which go to the partitions of their keys.
 *
 * @param incarnation that of the topic, or 0 for whichever has the name
 * @param bulk whether they are an event's, for the lane that other requests overtake
 */
public record PartitionedPush(String topic, long incarnation, List<byte[]> contents, boolean bulk) {
    boolean needsLevelTwo() {
        return contents.stream().anyMatch(MessageCodec::needsLevelTwo);
    }

    /** Gives the messages' ids. */
    CompletableFuture<List<UUID>> send(TopicRouter router, TopicRoute route) {
        return (route.shards().size() == 1 ? sendTo(router, route, 0, contents) : spread(router, route))
                .exceptionallyCompose(failure -> TopicRouter.isMissing(failure) && incarnation == 0
                        ? router.proposer()
                                .latest(state -> state.require(topic))
                                .thenCompose(anew -> CompletableFuture.failedFuture(madeAnew()))
                        : CompletableFuture.failedFuture(failure));
    }

    /** It is not sent again, since a later push may have gone to the new topic by now. */
    private QueueException madeAnew() {
        return new QueueException(
                Reason.UNAVAILABLE, "The topic " + topic + " was deleted and made anew meanwhile. Nothing was pushed.");
    }

    private CompletableFuture<List<UUID>> spread(TopicRouter router, TopicRoute route) {
        int any = router.inTurn(route.shards()).get(0);
        Map<Integer, List<Integer>> places = new TreeMap<>();
        for (int place = 0; place < contents.size(); place++) {
            places.computeIfAbsent(
                            partitionOf(contents.get(place), route.shards().size(), any), unused -> new ArrayList<>())
                    .add(place);
        }
        UUID[] ids = new UUID[contents.size()];
        List<CompletableFuture<Boolean>> parts = places.entrySet().stream()
                .map(part -> sendTo(
                                router,
                                route,
                                part.getKey(),
                                part.getValue().stream().map(contents::get).toList())
                        .thenApply(given -> {
                            IntStream.range(0, given.size())
                                    .forEach(i -> ids[part.getValue().get(i)] = given.get(i));
                            return true;
                        }))
                .toList();
        return TopicRouter.all(parts).handle((done, failure) -> {
            if (failure == null) {
                return List.of(ids);
            }
            QueueException cause = (QueueException) TopicProposer.causeOf(failure);
            boolean untouched = parts.stream()
                    .allMatch(part -> part.handle((taken, thrown) -> thrown != null
                                    && ((QueueException) TopicProposer.causeOf(thrown)).reason() != Reason.UNKNOWN)
                            .join());
            throw untouched || parts.size() == 1
                    ? cause
                    : new QueueException(
                            Reason.UNKNOWN,
                            "Other partitions of the topic " + topic
                                    + " may have taken their messages. For one, this holds: " + cause.getMessage());
        });
    }

    /** A repeat must meet its deduplication id, so that chooses where there is no key. Part of what is stored. */
    private static int partitionOf(byte[] content, int count, int any) {
        long key = MessageCodec.keyHash(content);
        UUID id = MessageCodec.deduplicationDigest(content);
        if (key != 0) {
            // The lowest bits choose a pusher's lane within the partition.
            return Math.floorMod(key >>> Short.SIZE, count);
        }
        return id == null ? any : Math.floorMod(id.getLeastSignificantBits(), count);
    }

    private CompletableFuture<List<UUID>> sendTo(
            TopicRouter router, TopicRoute route, int partition, List<byte[]> part) {
        Push push = new Push(topic, incarnation == 0 && route.isPlaced() ? route.incarnation() : incarnation, part);
        String shard = route.shards().get(partition);
        return (bulk ? router.submitBulk(shard, push) : router.submit(shard, push))
                .thenApply(answer -> IntStream.range(0, part.size())
                        .mapToObj(i -> Push.idIn(answer, i))
                        .toList());
    }
}
