package io.belfry.shell.publishing;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.model.internal.BatchReceipts;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventFormatException;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.Text;
import io.belfry.shell.input.FileFaults;
import io.belfry.shell.output.ProgressPrinter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One run of {@code belfry:publish}. Its methods return a summary, or throw with what was and was not published. */
public final class PublishRun {
    private static final String NOTHING = " Nothing was published.";

    private final NotificationProviderService broker;
    private final BrokerView view;
    private final Optional<Priority> priority;
    private final Guarantee guarantee;
    private final EventLimits limits;
    private final BatchReceipts receipts;

    /** Takes the priority that the operator asked for, if any. */
    public PublishRun(
            NotificationProviderService broker, BrokerView view, Optional<Priority> priority, Guarantee guarantee) {
        this.broker = broker;
        this.view = view;
        this.priority = priority;
        this.guarantee = guarantee;
        this.limits = new EventLimits(view.maxEventBytes(), view.maxEventDepth());
        this.receipts = new BatchReceipts(guarantee);
    }

    /** Publishes one notification. */
    public String publish(JsonNotification notification) throws InterruptedException {
        MessageProperties properties = MessageProperties.builder()
                .priority(priority.orElse(Priority.NORMAL))
                .guarantee(guarantee)
                .build();
        try {
            // Check the limits now: the broker encodes only for a remote listener, by which time the local ones have
            // the event.
            BrokerEvent.of(notification, properties, view.memberName(), -1, -1, System.currentTimeMillis())
                    .encode(limits);
        } catch (EventFormatException e) {
            throw new IllegalArgumentException(sentence(e) + NOTHING, e);
        }
        receipts.add(broker.publish(notification, properties));
        return conclude(1);
    }

    /** Checks a whole file, and then publishes it. */
    public String publish(Path file, ProgressPrinter progress) throws IOException, InterruptedException {
        long total;
        try {
            total = check(file, progress);
        } catch (IOException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException("Interrupted." + NOTHING);
            }
            throw new IOException(sentence(e) + NOTHING, e);
        }
        try {
            send(file, total, progress);
        } catch (InterruptedException e) {
            throw interrupted(total);
        } catch (IOException e) {
            if (Thread.interrupted()) {
                throw interrupted(total);
            }
            throw new IOException("The file changed after it was checked. " + sentence(e) + " " + soFar(total), e);
        }
        return conclude(total);
    }

    private long check(Path file, ProgressPrinter progress) throws IOException {
        FileFaults.requireRegular(file);
        long size = Files.size(file);
        long count = 0;
        try (EventFile events = EventFile.open(file, limits)) {
            while (events.next() != null) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException();
                }
                progress.report("Checking", ++count, events.bytesRead(), size);
            }
        }
        return count;
    }

    /** Stops at the number checked: the file may be growing, even by a subscription that hears these events. */
    private void send(Path file, long total, ProgressPrinter progress) throws IOException, InterruptedException {
        try (EventFile events = EventFile.open(file, limits)) {
            while (receipts.published() < total) {
                receipts.awaitRoom();
                if (receipts.isHopeless()) {
                    return;
                }
                EventFile.Entry entry = events.next();
                if (entry == null) {
                    throw new IOException(file + " now ends early.");
                }
                receipts.add(broker.publish(entry.notification(), entry.properties(priority, guarantee)));
                progress.report("Publishing", receipts.published(), receipts.published(), total);
            }
        }
    }

    private String conclude(long total) throws InterruptedException {
        try {
            receipts.awaitAll();
        } catch (InterruptedException e) {
            throw interrupted(total);
        }
        BatchReceipts.Totals totals = receipts.totals();
        if (totals.failed() > 0) {
            throw new IllegalStateException((receipts.published() < total ? "Gave up. " + soFar(total) + " " : "")
                    + Summary.ofFailures(totals, subscriptionNames()));
        }
        return Summary.of(totals);
    }

    private UnaryOperator<String> subscriptionNames() {
        Map<String, String> names = new HashMap<>();
        for (SubscriptionView each : view.subscriptions().toCompletableFuture().join()) {
            names.put(each.id(), each.id() + " (group " + each.group() + " on " + each.member() + ")");
        }
        return id -> names.getOrDefault(id, id);
    }

    private InterruptedException interrupted(long total) {
        return new InterruptedException("Interrupted. " + soFar(total) + " Not every receipt was awaited.");
    }

    private String soFar(long total) {
        return "Published the first " + Text.number(receipts.published()) + " of " + Text.events(total) + ".";
    }

    private static String sentence(Exception fault) {
        String message = String.valueOf(fault.getMessage());
        return message.endsWith(".") ? message : message + ".";
    }
}
