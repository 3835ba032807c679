package io.belfry.shell.publishing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.belfry.api.Guarantee;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.model.internal.BatchReceipts;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
    private record Outcome(int chosen, int dropped, int unreachable) implements Receipt {
        @Override
        public List<String> unreachableInstances() {
            return Collections.nCopies(unreachable, "node-2:1");
        }

        @Override
        public List<String> endedGroups() {
            return List.of();
        }

        @Override
        public String eventId() {
            return "e";
        }
    }

    private final BatchReceipts receipts = new BatchReceipts(Guarantee.AT_MOST_ONCE, 2);

    @Test
    void theSummaryTellsUnheardFromDroppedAndUnreachable() {
        Stream.of(new Outcome(2, 0, 0), new Outcome(0, 0, 0), new Outcome(3, 2, 0), new Outcome(0, 0, 3))
                .forEach(outcome -> receipts.add(completedFuture(outcome)));

        assertThat(Summary.of(receipts.totals()))
                .isEqualTo("Published 4 events. Nobody listened to 1. Copies dropped: 2. "
                        + "Copies missed by unreachable instances: 3.");
    }

    @Test
    void aFullWindowHoldsThePublisherUntilAReceiptComes() throws InterruptedException {
        var first = new CompletableFuture<Receipt>();
        receipts.add(first);
        receipts.add(new CompletableFuture<>());
        Thread publisher = new Thread(() -> receipts.add(completedFuture(new Outcome(1, 0, 0))));

        publisher.start();
        await().until(() -> publisher.getState() == Thread.State.WAITING);
        first.complete(new Outcome(1, 0, 0));
        publisher.join();

        assertThat(receipts.published()).isEqualTo(3);
    }

    @Test
    void failuresNameTheFirstTenWhoDidNotConfirm() {
        for (int i = 0; i < 12; i++) {
            var late = new PublishException(PublishException.Reason.UNKNOWN, "e", List.of("s" + i), "Late " + i + ".");
            receipts.add(failedFuture(new CompletionException(late)));
        }

        assertThat(Summary.ofFailures(receipts.totals(), id -> id))
                .isEqualTo("12 of 12 receipts failed. Not confirmed by s0, s1, s2, s3, s4, s5, s6, s7, s8, s9 and "
                        + "others. The first failure: Late 0.");
    }
}
