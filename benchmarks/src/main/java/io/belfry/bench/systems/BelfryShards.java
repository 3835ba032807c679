package io.belfry.bench.systems;

import static io.belfry.bench.systems.Brokers.await;
import static java.util.Objects.requireNonNull;

import io.belfry.api.admin.MemberView;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.bench.harness.ShardedSystem;
import io.belfry.bench.harness.Waiting;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.node.StorageNode;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Members with default settings, over Akka. */
public final class BelfryShards implements ShardedSystem {
    private static final int PAGE = 1000;

    private @Nullable StorageNode node;
    private Path data = Path.of("");

    @Override
    public void start(int member, List<Integer> ports, Path folder) {
        NotificationBrokerImpl broker = Brokers.onAkka(member, ports);
        node = Brokers.storage(broker, folder);
        data = folder.resolve("belfry-data");
        Waiting.until(() -> broker.view().members().stream().allMatch(MemberView::isReachable));
    }

    @Override
    public void createShard(String shard) {
        await(requireNonNull(node).createShard(shard, List.of()));
    }

    @Override
    public void createTopic(String topic, String shard) {
        await(topics().create(topic, shard.isEmpty() ? Map.of() : Map.of(TopicAttributes.SHARD, shard)));
    }

    @Override
    public CompletionStage<?> push(String topic, String body) {
        return topics().push(topic, Message.of(body));
    }

    @Override
    public long drain(String topic) {
        long taken = 0;
        for (List<Entry> page = await(topics().list(topic, PAGE));
                !page.isEmpty();
                page = await(topics().list(topic, PAGE))) {
            taken += await(topics().trim(
                            topic,
                            page.get(0).marker(),
                            page.get(page.size() - 1).marker()));
        }
        return taken;
    }

    @Override
    public long storedBytes() {
        return await(topics().topics()).stream().mapToLong(TopicView::bytes).sum();
    }

    @Override
    public long bytesOnDisk() {
        return filesIn(data.toFile())
                .flatMap(shard -> filesIn(new File(shard, "parts")))
                .mapToLong(File::length)
                .sum();
    }

    private static Stream<File> filesIn(File folder) {
        return Stream.of(Objects.requireNonNullElse(folder.listFiles(), new File[0]));
    }

    private TopicService topics() {
        return requireNonNull(node).topics();
    }
}
