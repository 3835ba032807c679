package io.belfry.http.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Digests;
import io.belfry.http.wire.Parameters;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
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
        ListOptions waiting = ListOptions.defaults()
                .withWaitTime(Duration.ofSeconds(
                        parameters.number("WaitTimeSeconds", 0, MAX_WAIT).orElse(0)));
        ListOptions options = parameters
                .number("VisibilityTimeout", 0, MAX_VISIBILITY)
                .map(seconds -> waiting.withVisibilityTimeout(Duration.ofSeconds(seconds)))
                .orElse(waiting);
        var receiving = new ReceiveAction(parameters);
        return topics.list(call.topic(), max, options).thenApply(receiving::describeAll);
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
            reply.text(
                    "MD5OfBody", Digests.hex(Digests.md5().digest(message.body().getBytes(UTF_8))));
            reply.text("Body", message.body());
            Map<String, String> system = systemNames.isEmpty() ? Map.of() : systemAttributes(entry);
            if (!system.isEmpty()) {
                reply.textMap("Attributes", "Attribute", system);
            }
            Map<String, MessageAttribute> wanted = new TreeMap<>(message.attributes());
            wanted.keySet().removeIf(name -> !isWanted(name));
            if (!wanted.isEmpty()) {
                reply.text("MD5OfMessageAttributes", checksum(wanted));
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

    /** The MD5 that SQS defines: in name order, each name, type and value is length-prefixed, and one byte marks text or binary. */
    private static String checksum(Map<String, MessageAttribute> sorted) {
        MessageDigest md5 = Digests.md5();
        sorted.forEach((name, attribute) -> {
            addSized(md5, name.getBytes(UTF_8));
            addSized(md5, attribute.dataType().getBytes(UTF_8));
            md5.update((byte) (attribute.text().isPresent() ? 1 : 2));
            addSized(
                    md5,
                    attribute
                            .bytes()
                            .orElseGet(() -> attribute.text().orElseThrow().getBytes(UTF_8)));
        });
        return Digests.hex(md5.digest());
    }

    private static void addSized(MessageDigest md5, byte[] bytes) {
        md5.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        md5.update(bytes);
    }
}
