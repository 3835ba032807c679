package io.belfry.http.actions;

import io.belfry.api.queue.BucketBinding;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.web.internal.UrlEncoded;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Parses a NotificationConfiguration. The bucket service validates the events, the patterns and the topics. */
final class NotificationReader {
    static final String METADATA = "x-amz-meta-";

    private static final List<String> OTHER_DESTINATIONS =
            List.of("CloudFunctionConfiguration", "LambdaFunctionConfiguration", "EventBridgeConfiguration");

    private NotificationReader() {}

    static List<BucketBinding> read(byte[] body) {
        String text = UrlEncoded.strictUtf8(body, 0, body.length)
                .orElseThrow(() -> new AwsFault(AwsError.MALFORMED_XML, "The request holds text that is not UTF-8."));
        XmlElement root = XmlElement.parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
        if (!root.name().equals("NotificationConfiguration")) {
            throw XmlElement.malformed("The body must be a NotificationConfiguration.");
        }
        for (String other : OTHER_DESTINATIONS) {
            if (!root.all(other).isEmpty()) {
                throw AwsFault.invalid(
                        "Belfry has no " + other + ". Use a TopicConfiguration or a QueueConfiguration.");
            }
        }
        return root.holding("TopicConfiguration", "QueueConfiguration").children().stream()
                .map(NotificationReader::binding)
                .toList();
    }

    private static BucketBinding binding(XmlElement configuration) {
        boolean queue = configuration.name().equals("QueueConfiguration");
        String target = queue ? "Queue" : "Topic";
        configuration.holding("Id", target, "Event", "Filter");
        String id = configuration
                .optional("Id")
                .map(XmlElement::text)
                .filter(text -> !text.isEmpty())
                .orElseGet(() -> UUID.randomUUID().toString());
        var binding = BucketBinding.builder(
                id, Names.ofTopicArn(configuration.one(target).text()));
        if (queue) {
            binding.asQueue();
        }
        configuration.all("Event").forEach(event -> binding.event(event.text().strip()));
        configuration.optional("Filter").ifPresent(filter -> {
            filter.holding("S3Key", "S3Metadata", "S3Tags");
            rules(filter, "S3Key", name -> name.toLowerCase(Locale.ROOT)).forEach((name, value) -> {
                switch (name) {
                    case "prefix" -> binding.prefix(value);
                    case "suffix" -> binding.suffix(value);
                    case "regex" -> binding.regex(value);
                    default ->
                        throw AwsFault.invalid(
                                "S3Key has the rules prefix, suffix and regex, but not " + AwsFault.quote(name) + ".");
                }
            });
            rules(filter, "S3Metadata", NotificationReader::leafName).forEach(binding::attribute);
            rules(filter, "S3Tags", name -> name).forEach(binding::tag);
        });
        return binding.build();
    }

    private static Map<String, String> rules(XmlElement filter, String kind, UnaryOperator<String> naming) {
        Map<String, String> rules = new LinkedHashMap<>();
        for (XmlElement rule : filter.optional(kind)
                .map(list -> list.holding("FilterRule").children())
                .orElse(List.of())) {
            String name = naming.apply(rule.holding("Name", "Value").one("Name").text());
            if (rules.put(name, rule.one("Value").text()) != null) {
                throw AwsFault.invalid(kind + " has two rules for " + AwsFault.quote(name) + ".");
            }
        }
        return rules;
    }

    private static String leafName(String name) {
        return name.regionMatches(true, 0, METADATA, 0, METADATA.length()) ? name.substring(METADATA.length()) : name;
    }
}
