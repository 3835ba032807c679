package io.belfry.log.internal.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.log.internal.EchoMachine;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.MemoryBudget;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaftHostTest {
    @AutoClose
    private final RaftHost host = new RaftHost();

    /** Closing races with the start of the change's thread, so it takes many tries to meet each order. */
    @Test
    void aChangeOfVotersHasEndedOnceTheShardIsClosed(@TempDir Path folder) {
        var alone = new LogSettings(
                "default",
                folder,
                folder,
                "belfry",
                "node-1",
                List.of(),
                Optional.empty(),
                List.of(),
                1 << 20,
                Optional.empty());
        for (int i = 0; i < 200; i++) {
            ReplicatedLog shard =
                    host.open(alone, new EchoMachine(), Runnable::run, new MemoryAccount(new MemoryBudget()));
            var change = shard.setVoter("node-2", true);

            shard.close();

            assertThat(change).isCompletedExceptionally();
        }
    }
}
