package io.belfry.shell.publishing;

import io.belfry.model.internal.BatchReceipts;
import io.belfry.model.internal.Text;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Puts a command's receipts into words. */
final class Summary {
    private Summary() {}

    /** What became of the events, in a few sentences. */
    static String of(BatchReceipts.Totals totals) {
        return "Published " + Text.events(totals.published()) + "."
                + (totals.unheard() == 0 ? "" : " Nobody listened to " + Text.number(totals.unheard()) + ".")
                + (totals.dropped() == 0 ? "" : " Copies dropped: " + Text.number(totals.dropped()) + ".")
                + (totals.unreachable() == 0
                        ? ""
                        : " Copies missed by unreachable instances: " + Text.number(totals.unreachable()) + ".");
    }

    /** What went wrong, naming each subscription by the given function. */
    static String ofFailures(BatchReceipts.Totals totals, UnaryOperator<String> nameOf) {
        String who = totals.unconfirmed().stream().map(nameOf).collect(Collectors.joining(", "));
        return Text.number(totals.failed()) + " of " + Text.number(totals.published()) + " receipts failed."
                + (who.isEmpty() ? "" : " Not confirmed by " + who + (totals.moreUnconfirmed() ? " and others." : "."))
                + " The first failure: " + totals.firstFailure();
    }
}
