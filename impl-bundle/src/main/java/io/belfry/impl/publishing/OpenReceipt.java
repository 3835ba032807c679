package io.belfry.impl.publishing;

import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.link.MessageEnvelope;
import io.belfry.runtime.internal.Counters;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The receipt of an at-most-once event, while its envelopes wait to be encoded. Safe for any thread. */
final class OpenReceipt implements MessageEnvelope.Witness {
    private final UUID id;
    private final Callbacks callbacks;
    private final Counters counters;
    private final CompletableFuture<Receipt> receipt = new CompletableFuture<>();

    /** The number of envelopes still waiting, plus one until the publisher has routed the event. */
    private final AtomicInteger open = new AtomicInteger(1);

    private final AtomicInteger dropped = new AtomicInteger();
    private volatile @Nullable String failure;
    private int chosen;
    private List<String> unreachable = List.of();

    OpenReceipt(UUID id, Callbacks callbacks, Counters counters) {
        this.id = id;
        this.callbacks = callbacks;
        this.counters = counters;
    }

    CompletionStage<Receipt> stage() {
        return receipt;
    }

    void expect(int envelopes) {
        open.addAndGet(envelopes);
    }

    /** Called by the publisher, before anybody has the receipt, so completing it here runs no application code. */
    void routed(int chosenInstances, int droppedCopies, List<String> unreachableInstances) {
        chosen = chosenInstances;
        unreachable = unreachableInstances;
        dropped.addAndGet(droppedCopies);
        if (open.decrementAndGet() == 0) {
            complete();
        }
    }

    @Override
    public void encoded() {
        if (open.decrementAndGet() == 0) {
            callbacks.execute(this::complete);
        }
    }

    @Override
    public void dropped(int copies) {
        dropped.addAndGet(copies);
        encoded();
    }

    @Override
    public void unencodable(String cause) {
        failure = cause;
        encoded();
    }

    private void complete() {
        String cause = failure;
        if (cause == null) {
            receipt.complete(new FinalReceipt(id, chosen, dropped.get(), unreachable, List.of()));
        } else {
            counters.increment(Counter.RECEIPTS_FAILED);
            receipt.completeExceptionally(
                    new PublishException(PublishException.Reason.UNENCODABLE, id.toString(), List.of(), cause));
        }
    }
}
