package io.belfry.http.actions;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.http.wire.AwsFault;
import io.belfry.model.internal.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns the attributes of an SNS subscription into a consumer's. What would mean something else here is refused. */
final class SubscriptionAttributes {
    private SubscriptionAttributes() {}

    /** Those that SNS does not have pass as they are. */
    static Map<String, String> ofConsumer(Map<String, String> given) {
        Map<String, String> attributes = AwsAttributes.translate("", given);
        String raw = attributes.remove("RawMessageDelivery");
        if (raw != null && !raw.equalsIgnoreCase("true")) {
            throw AwsFault.invalid(
                    "Belfry delivers every message as it was published, so RawMessageDelivery can only be true.");
        }
        String scope = Objects.requireNonNullElse(attributes.remove("FilterPolicyScope"), "MessageAttributes");
        if (!scope.equals("MessageAttributes") && !scope.equals("MessageBody")) {
            throw AwsFault.invalid("FilterPolicyScope is MessageAttributes or MessageBody.");
        }
        String policy = attributes.remove("FilterPolicy");
        if (policy != null) {
            AwsAttributes.put(
                    attributes,
                    TopicAttributes.FILTER,
                    filterOf(
                            AwsAttributes.objectOf("FilterPolicy", policy),
                            scope.equals("MessageBody") ? "payload" : "metadata"));
        }
        return attributes;
    }

    private static String filterOf(Map<?, ?> policy, String field) {
        Map<String, String> patterns = new LinkedHashMap<>();
        policy.forEach((name, conditions) -> {
            if (!(conditions instanceof List<?> any)
                    || any.isEmpty()
                    || String.valueOf(name).startsWith("/")) {
                throw unsupported();
            }
            patterns.put(
                    String.valueOf(name),
                    any.stream().map(SubscriptionAttributes::patternOf).collect(Collectors.joining("|")));
        });
        return Json.write(Map.of(field, patterns));
    }

    private static String patternOf(Object condition) {
        if (condition instanceof String text) {
            return Pattern.quote(text) + "\\z";
        }
        if (condition instanceof Map<?, ?> operator
                && operator.size() == 1
                && operator.get("prefix") instanceof String prefix) {
            return Pattern.quote(prefix);
        }
        throw unsupported();
    }

    private static AwsFault unsupported() {
        return AwsFault.invalid(
                "A FilterPolicy here has a list for each name, of strings and of {\"prefix\": ...}. For anything else, give the attribute "
                        + TopicAttributes.FILTER + ".");
    }
}
