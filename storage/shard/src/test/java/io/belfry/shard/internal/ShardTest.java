package io.belfry.shard.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShardTest {
    /** Closing races with the start of the change's thread, so it takes many tries to meet each order. */
    @Test
    void aChangeOfVotersHasEndedOnceTheShardIsClosed(@TempDir Path folder) {
        var alone =
                new ShardSettings(folder, folder, "belfry", "node-1", List.of(), Optional.empty(), List.of(), 1 << 20);
        for (int i = 0; i < 200; i++) {
            Shard shard =
                    new Shard(alone, new Stateless(), Runnable::run, new Shard.Memory(() -> 1 << 20, bytes -> {}));
            var change = shard.setVoter("node-2", true);

            shard.close();

            assertThat(change).isCompletedExceptionally();
        }
    }
}
