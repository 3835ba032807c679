package io.belfry.http.actions;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.http.access.AccessKeys;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.JsonParameters;
import io.belfry.model.internal.PastedName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns the attributes that SQS and SNS clients set into Belfry's. One that asks for what Belfry does not do is refused. */
final class AwsAttributes {
    /** What a topic has for a policy, since Terraform cannot read one without. It allows nothing and denies nothing. */
    static final String NO_POLICY = "{\"Version\":\"2012-10-17\",\"Statement\":[]}";

    /**
     * A feature that Belfry lacks.
     *
     * @param off matches the values that leave it off, which tools send unasked
     */
    private record Lacking(String names, String off, String why) {}

    private static final List<Lacking> LACKING = List.of(
            new Lacking(
                    "KmsMasterKeyId|SqsManagedSseEnabled|KmsDataKeyReusePeriodSeconds",
                    "false|300",
                    "Belfry does not encrypt what it stores. Encrypt the disk"),
            new Lacking(
                    "RedriveAllowPolicy",
                    "\\{\\s*\"redrivePermission\"\\s*:\\s*\"allowAll\"\\s*}",
                    "any queue may name any other for its dead letters"),
            new Lacking(
                    "DeduplicationScope|FifoThroughputLimit|FifoThroughputScope",
                    "queue|perQueue|Topic",
                    "a deduplication id holds for the whole topic"),
            new Lacking(
                    "\\w+(Success|Failure)Feedback(SampleRate|RoleArn)|TracingConfig",
                    "0|PassThrough",
                    "Belfry writes to neither CloudWatch nor X-Ray"),
            new Lacking(
                    "DisplayName|SignatureVersion",
                    "",
                    "it is for e-mail and for SNS's envelope, which Belfry does not have"),
            new Lacking("DeliveryPolicy", "", "retries are set by max_retries and retry_sleep_duration"),
            new Lacking("ArchivePolicy|ReplayPolicy", "\\{}", "replay is set by " + TopicAttributes.REPLAY_PERIOD),
            new Lacking("DataProtectionPolicy", "", "Belfry does not inspect messages"));

    private AwsAttributes() {}

    /** Those that AWS does not have pass as they are. */
    static Map<String, String> translate(String name, Map<String, String> given) {
        Map<String, String> own = new HashMap<>();
        given.forEach((attribute, value) -> {
            switch (attribute) {
                case "Policy" -> requireNoPolicy(value);
                case "FifoQueue", "FifoTopic" -> {
                    if (!value.equalsIgnoreCase(Boolean.toString(Names.isFifo(name)))) {
                        throw new AwsFault(
                                AwsError.INVALID_ATTRIBUTE_VALUE,
                                attribute + " is true for a name that ends in .fifo, and false for any other.");
                    }
                }
                case "RedrivePolicy" -> ofRedrivePolicy(value).forEach((each, its) -> put(own, each, its));
                default -> {
                    if (!isLackingAndOff(attribute, value)) {
                        put(own, attribute, value);
                    }
                }
            }
        });
        return own;
    }

    static void put(Map<String, String> attributes, String name, String value) {
        if (attributes.put(name, value) != null) {
            throw AwsFault.invalid(name + " is given both as itself and by AWS's name. Keep one.");
        }
    }

    static Map<?, ?> objectOf(String name, String json) {
        try {
            if (JsonParameters.valueOf(json) instanceof Map<?, ?> object) {
                return object;
            }
        } catch (IllegalArgumentException e) {
            throw AwsFault.invalid(name + " is not JSON: " + e.getMessage());
        }
        throw AwsFault.invalid(name + " must be a JSON object.");
    }

    private static boolean isLackingAndOff(String attribute, String value) {
        Optional<Lacking> lacking =
                LACKING.stream().filter(each -> attribute.matches(each.names())).findAny();
        if (lacking.isPresent()
                && !value.isEmpty()
                && !value.matches(lacking.get().off())) {
            throw AwsFault.unsupported(
                    attribute + " is refused: " + lacking.get().why() + ".");
        }
        return lacking.isPresent();
    }

    private static void requireNoPolicy(String policy) {
        Map<?, ?> members = policy.isEmpty() ? Map.of() : objectOf("Policy", policy);
        if (!members.entrySet().stream()
                .allMatch(each -> List.of("Version", "Id").contains(each.getKey())
                        || List.of().equals(each.getValue()))) {
            throw AwsFault.unsupported(
                    "A Policy is refused, since Belfry would not enforce it. Access is by the rights of each key, in etc/"
                            + AccessKeys.PID + ".cfg.");
        }
    }

    private static Map<String, String> ofRedrivePolicy(String json) {
        Map<?, ?> policy = json.isEmpty() ? Map.of() : objectOf("RedrivePolicy", json);
        if (policy.isEmpty()) {
            return Map.of(TopicAttributes.DEAD_LETTER_TOPIC, "");
        }
        if (!(policy.get("deadLetterTargetArn") instanceof String target)
                || !Set.of("deadLetterTargetArn", "maxReceiveCount").containsAll(policy.keySet())) {
            throw AwsFault.invalid("RedrivePolicy needs a deadLetterTargetArn, and may have a maxReceiveCount.");
        }
        Map<String, String> own = new HashMap<>(Map.of(TopicAttributes.DEAD_LETTER_TOPIC, PastedName.in(target)));
        Optional.ofNullable(policy.get("maxReceiveCount"))
                .ifPresent(count -> own.put(TopicAttributes.MAX_RECEIVE_COUNT, count.toString()));
        return own;
    }
}
