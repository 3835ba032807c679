package io.belfry.shard.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private final AtomicLong drawn = new AtomicLong();
    private final Outbox outbox = new Outbox(new Shard.Memory(() -> 16 << 20, drawn::addAndGet));

    @Test
    void aCommitIsInTheNextBatchThoughBulkCommandsFillTheirRoom() {
        Request refused = null;
        while (refused == null || !refused.hasEnded()) {
            refused = add(Request.Kind.BULK, 300);
        }
        Request commit = add(Request.Kind.COMMAND, 300);

        assertThat(outbox.takeBatch()).startsWith(commit).hasSizeBetween(2, 100);
        assertThat(drawn.get()).isBetween(1L << 20, 4L << 20);
        outbox.close();
        assertThat(drawn).hasValue(0);
    }

    @Test
    void largeCommitsDoNotStarveBulkCommands() {
        Request bulk = add(Request.Kind.BULK, 300);
        IntStream.range(0, 5).forEach(number -> add(Request.Kind.COMMAND, 2 << 20));

        assertThat(outbox.takeBatch()).doesNotContain(bulk);
        assertThat(outbox.takeBatch()).containsExactly(bulk);
    }

    @Test
    void aRequestHasGivenItsRoomBackWhenItsStageCompletes() {
        Request filling = add(Request.Kind.COMMAND, 16 << 20);
        var next = filling.result().thenApply(result -> add(Request.Kind.BARRIER, 0));

        filling.succeed();

        assertThat(next.join().hasEnded()).isFalse();
    }

    private Request add(Request.Kind kind, int bytes) {
        var request = new Request(kind, new byte[bytes], Duration.ZERO, Runnable::run);
        outbox.add(request);
        return request;
    }
}
