package io.belfry.log.proposal;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.MemoryBudget;
import io.belfry.runtime.internal.ThreadPlatform;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProposalQueueTest {
    @AutoClose
    private final ThreadPlatform platform = new ThreadPlatform();

    private final MemoryBudget budget = new MemoryBudget();
    private final MemoryAccount drawn = new MemoryAccount(budget);
    private final ProposalQueue queue = new ProposalQueue(drawn, platform);

    @BeforeEach
    void giveItSixteenMebibytes() {
        budget.setLimit(64 << 20);
    }

    @Test
    void aCommitIsInTheNextBatchThoughBulkCommandsFillTheirRoom() {
        Proposal refused = null;
        while (refused == null || !refused.hasEnded()) {
            refused = add(Proposal.Kind.BULK, 300);
        }
        Proposal commit = add(Proposal.Kind.COMMAND, 300);

        assertThat(queue.takeBatch()).startsWith(commit).hasSizeBetween(2, 100);
        assertThat(drawn.held()).isBetween(1L << 20, 4L << 20);
        queue.close();
        assertThat(drawn.held()).isZero();
    }

    @Test
    void largeCommitsDoNotStarveBulkCommands() {
        Proposal bulk = add(Proposal.Kind.BULK, 300);
        IntStream.range(0, 5).forEach(number -> add(Proposal.Kind.COMMAND, 2 << 20));

        assertThat(queue.takeBatch()).doesNotContain(bulk);
        assertThat(queue.takeBatch()).containsExactly(bulk);
    }

    @Test
    void aRequestHasGivenItsRoomBackWhenItsStageCompletes() {
        IntStream.range(0, 3).forEach(number -> add(Proposal.Kind.COMMAND, (4 << 20) - 512));
        Proposal filling = add(Proposal.Kind.COMMAND, (4 << 20) - 512);
        var next = filling.result().thenApply(result -> add(Proposal.Kind.BARRIER, 0));

        filling.succeed();

        assertThat(next.join().hasEnded()).isFalse();
    }

    private Proposal add(Proposal.Kind kind, int bytes) {
        var request = new Proposal(kind, new byte[bytes], platform.nanoTime(), Runnable::run);
        queue.add(request);
        return request;
    }
}
