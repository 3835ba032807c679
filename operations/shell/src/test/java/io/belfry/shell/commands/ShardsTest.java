package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.shell.TestConsole;
import io.belfry.shell.data.BoundData;
import io.belfry.shell.data.ConsoleData;
import io.belfry.shell.listening.ConsoleSubscriptions;
import io.belfry.shell.queue.BoundQueues;
import io.belfry.shell.queue.ConsoleQueues;
import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ShardsTest {
    private static final List<Class<?>> COMMANDS = List.of(
            ShardsCommand.class,
            ShardCreateCommand.class,
            ShardMoveCommand.class,
            ShardDrainCommand.class,
            ShardDeleteCommand.class,
            TopicsCommand.class,
            TopicCreateCommand.class,
            TopicDeleteCommand.class);

    @Test
    void aShardIsMadeUsedMovedAndDeleted(@TempDir Path folder) throws Exception {
        try (StorageCluster cluster = StorageCluster.up(folder, 2);
                TestConsole console = consoleOf(cluster, folder)) {
            assertThat(console.run("belfry:shard-create --members node-2 edge"))
                    .isEqualTo("Created the shard edge on node-2.");
            console.run("belfry:topic-create --shard edge logins");
            assertThat(console.run("belfry:topics --json logins"))
                    .contains("\"shards\":[\"edge\"]", "\"available\":true");

            assertThatThrownBy(() -> console.run("belfry:shard-move edge node-1 node-2"))
                    .hasMessageContaining("is on node-2");
            assertThat(console.run("belfry:shard-move edge node-2 node-1"))
                    .endsWith("Moved the replica of edge from node-2 to node-1.");
            assertThat(console.run("belfry:shard-drain node-1")).endsWith("node-1 now holds no shard but default.");
            StorageCluster.eventually()
                    .untilAsserted(() -> assertThat(console.run("belfry:shards --json"))
                            .contains("{\"name\":\"edge\",\"leader\":\"node-2\",\"voters\":[\"node-2\"]"));

            assertThatThrownBy(() -> console.run("belfry:shard-delete edge")).hasMessageContaining("has 1 topic");
            console.run("belfry:topic-delete --force logins");
            assertThat(console.run("belfry:shard-delete edge")).isEqualTo("Deleted the shard edge.");
        }
    }

    private static TestConsole consoleOf(StorageCluster cluster, Path folder) throws Exception {
        var data = new ConsoleData(new ConsoleSubscriptions(cluster.broker(1)));
        BoundData.bind(data, cluster.replica(1));
        var queues = new ConsoleQueues();
        BoundQueues.bind(queues, cluster.topics(1), cluster.buckets(1));
        return new TestConsole(folder)
                .with(COMMANDS, cluster.broker(1), cluster.host(1).broker().view(), data, queues);
    }
}
