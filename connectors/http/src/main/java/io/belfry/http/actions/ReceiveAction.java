package io.belfry.http.actions;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** ReceiveMessage. */
final class ReceiveAction {
    static final int MAX_VISIBILITY = 43_200;

    private static final int MAX_WAIT = 20;

    // Limits on the requested attribute names, which a long poll keeps in memory while it waits.
    private static final int MAX_NAMES = 64;
    private static final int MAX_NAME_CHARS = 4096;

    private final List<String> systemNames = new ArrayList<>();
    private final List<String> attributeNames;

    private ReceiveAction(Parameters parameters) {
        systemNames.addAll(parameters.texts("AttributeNames", "AttributeName"));
        systemNames.addAll(parameters.texts("MessageSystemAttributeNames", "MessageSystemAttributeName"));
        attributeNames = parameters.texts("MessageAttributeNames", "MessageAttributeName");
        int chars = Stream.concat(systemNames.stream(), attributeNames.stream())
                .mapToInt(String::length)
                .sum();
        if (systemNames.size() + attributeNames.size() > MAX_NAMES || chars > MAX_NAME_CHARS) {
            throw AwsFault.invalid("A receive may name " + MAX_NAMES + " attributes, in " + MAX_NAME_CHARS
                    + " characters, at most. Ask for All.");
        }
    }

    static CompletionStage<ActionResult> receive(TopicService topics, QueueCall call) {
        Parameters parameters = call.parameters();
        int max = parameters
                .number("MaxNumberOfMessages", 1, BatchRules.MAX_ENTRIES)
                .orElse(1);
        Optional<Integer> wait = parameters.number("WaitTimeSeconds", 0, MAX_WAIT);
        ListOptions options = parameters
                .number("VisibilityTimeout", 0, MAX_VISIBILITY)
                .map(seconds -> ListOptions.defaults().withVisibilityTimeout(Duration.ofSeconds(seconds)))
                .orElse(ListOptions.defaults());
        var receiving = new ReceiveAction(parameters);
        String queue = call.topic();
        BooleanSupplier presence = call.presence();
        IntFunction<CompletionStage<List<Entry>>> listing = seconds -> topics.list(
                queue,
                max,
                seconds == 0
                        ? options
                        : options.withWaitTime(Duration.ofSeconds(seconds)).withPresence(presence));
        return listing.apply(wait.orElse(0))
                .thenCompose(entries -> entries.isEmpty() && wait.isEmpty()
                        ? awaitAsQueueSays(topics, queue, listing)
                        : CompletableFuture.completedFuture(entries))
                .thenApply(receiving::describeAll);
    }

    /** The queue's own wait is looked up only after a receive has found nothing, so that a busy one does not pay for it. */
    private static CompletionStage<List<Entry>> awaitAsQueueSays(
            TopicService topics, String queue, IntFunction<CompletionStage<List<Entry>>> listing) {
        return topics.consumer(queue)
                .thenApply(view -> Integer.parseInt(view.attributes().getOrDefault(TopicAttributes.RECEIVE_WAIT, "0")))
                .thenCompose(seconds ->
                        seconds == 0 ? CompletableFuture.completedFuture(List.of()) : listing.apply(seconds));
    }

    private ActionResult describeAll(List<Entry> entries) {
        return entries.isEmpty()
                ? ActionResult.NONE
                : reply -> reply.list("Messages", "Message", entries, this::describe);
    }

    private ActionResult describe(Entry entry) {
        return reply -> {
            Message message = entry.message();
            reply.text("MessageId", entry.id());
            reply.text("ReceiptHandle", entry.marker());
            reply.text("MD5OfBody", Checksums.ofBody(message));
            reply.text("Body", message.body());
            Map<String, String> system = systemNames.isEmpty() ? Map.of() : systemAttributes(entry);
            if (!system.isEmpty()) {
                reply.textMap("Attributes", "Attribute", "Name", system);
            }
            Map<String, MessageAttribute> wanted = new TreeMap<>(message.attributes());
            wanted.keySet().removeIf(name -> !isWanted(name));
            if (!wanted.isEmpty()) {
                reply.text("MD5OfMessageAttributes", Checksums.ofAttributes(wanted));
                reply.map("MessageAttributes", "MessageAttribute", wanted, ReceiveAction::valueOf);
            }
        };
    }

    private Map<String, String> systemAttributes(Entry entry) {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("SentTimestamp", Long.toString(entry.pushed().toEpochMilli()));
        all.put("ApproximateReceiveCount", Integer.toString(entry.receives()));
        entry.firstReceived()
                .ifPresent(time -> all.put("ApproximateFirstReceiveTimestamp", Long.toString(time.toEpochMilli())));
        entry.message().key().ifPresent(key -> all.put("MessageGroupId", key));
        entry.message().deduplicationId().ifPresent(id -> all.put("MessageDeduplicationId", id));
        if (!systemNames.contains("All")) {
            all.keySet().retainAll(systemNames);
        }
        return all;
    }

    private boolean isWanted(String name) {
        return attributeNames.stream()
                .anyMatch(wish -> wish.equals("All")
                        || wish.equals("*")
                        || wish.equals(name)
                        || (wish.endsWith(".*") && name.startsWith(wish.substring(0, wish.length() - 2))));
    }

    private static ActionResult valueOf(MessageAttribute attribute) {
        return reply -> {
            attribute.text().ifPresent(text -> reply.text("StringValue", text));
            attribute
                    .bytes()
                    .ifPresent(bytes ->
                            reply.text("BinaryValue", Base64.getEncoder().encodeToString(bytes)));
            reply.text("DataType", attribute.dataType());
        };
    }
}
