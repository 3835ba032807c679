package io.belfry.http.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Digests;
import io.belfry.http.wire.Parameters;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SNS actions on subscriptions, each of which is a consumer: a queue, or one with a push endpoint. */
record SubscriptionActions(TopicService topics) {
    private static final Pattern QUEUE_ARN = Pattern.compile("arn:[^:]*:sqs:[^:]*:[^:]*:([^:]+)");
    private static final Pattern SUBSCRIPTION_ARN = Pattern.compile("(arn:[^:]*:sns:[^:]*:[^:]*:[^:]+):([^:]+)");
    private static final Set<String> PUSHED = Set.of("http", "https", "amqp", "amqps", "kafka");
    private static final int TOPIC_PART_LENGTH = 60;

    CompletionStage<ActionResult> subscribe(Parameters parameters) {
        String topic = TopicActions.topicOf(parameters);
        String protocol = parameters.required("Protocol");
        String endpoint = parameters.required("Endpoint");
        Map<String, String> attributes =
                SubscriptionAttributes.ofConsumer(parameters.textMap("Attributes", "Attributes.entry", "key", "value"));
        String name = protocol.equals("sqs") ? queueOf(endpoint) : pusherOf(topic, protocol, endpoint);
        if (!protocol.equals("sqs")) {
            attributes.put(TopicAttributes.PUSH_ENDPOINT, endpoint);
        }
        CompletionStage<?> made = name.equals(topic) && attributes.isEmpty()
                ? topics.update(topic, Map.of(TopicAttributes.DEFAULT_CONSUMER, "true"))
                : topics.createConsumer(topic, name, ConsumerOptions.defaults().withAttributes(attributes));
        return made.thenApply(view -> reply -> reply.text("SubscriptionArn", arnOf(topic, name)));
    }

    /** One that has gone is no error, as in SNS. A consumer of that name on another topic is not touched. */
    CompletionStage<ActionResult> unsubscribe(Parameters parameters) {
        String arn = parameters.required("SubscriptionArn");
        Matcher parts = SUBSCRIPTION_ARN.matcher(arn);
        if (!parts.matches() || !Names.isValid(parts.group(2))) {
            throw AwsFault.invalid(
                    AwsFault.quote(arn) + " is not a subscription's ARN, such as " + arnOf("TOPIC", "CONSUMER") + ".");
        }
        String name = parts.group(2);
        return Action.silently(topics.meta(Names.ofTopicArn(parts.group(1)))
                .thenCompose(topic -> topic.consumers().stream()
                                .anyMatch(consumer -> consumer.name().equals(name))
                        ? topics.deleteConsumer(name)
                        : CompletableFuture.completedFuture(false)));
    }

    /** A topic has no more consumers than fit on a page. */
    CompletionStage<ActionResult> list(Parameters parameters) {
        return topics.meta(TopicActions.topicOf(parameters))
                .thenApply(topic -> reply ->
                        reply.members("Subscriptions", "member", topic.consumers(), SubscriptionActions::describe));
    }

    private static ActionResult describe(ConsumerView consumer) {
        Optional<String> url = Optional.ofNullable(consumer.attributes().get(TopicAttributes.PUSH_ENDPOINT));
        return member -> {
            member.text("SubscriptionArn", arnOf(consumer.topic(), consumer.name()));
            member.text("Owner", Names.ACCOUNT);
            member.text(
                    "Protocol",
                    url.map(text -> text.replaceFirst("(?s):.*", "").toLowerCase(Locale.ROOT))
                            .orElse("sqs"));
            member.text("Endpoint", url.orElseGet(() -> Names.queueArn(consumer.name())));
            member.text("TopicArn", Names.topicArn(consumer.topic()));
        };
    }

    private static String arnOf(String topic, String consumer) {
        return Names.topicArn(topic) + ":" + consumer;
    }

    private static String queueOf(String endpoint) {
        Matcher parts = QUEUE_ARN.matcher(endpoint);
        if (!parts.matches()) {
            throw AwsFault.invalid("With the protocol sqs, Endpoint is the ARN of the queue to make, such as "
                    + Names.queueArn("NAME") + ".");
        }
        return parts.group(1);
    }

    /** The same endpoint gives the same name, so that to subscribe again adds nothing. A viewer sees the name, so the password is no part of it. */
    private static String pusherOf(String topic, String protocol, String endpoint) {
        if (!PUSHED.contains(protocol)) {
            throw AwsFault.invalid("Belfry has no protocol " + AwsFault.quote(protocol) + ". It has sqs, "
                    + String.join(", ", new TreeSet<>(PUSHED)) + ".");
        }
        if (!endpoint.toLowerCase(Locale.ROOT).startsWith(protocol + "://")) {
            throw AwsFault.invalid("With the protocol " + protocol + ", Endpoint must start with " + protocol + "://.");
        }
        String identity = topic + " " + endpoint.replaceFirst("^([^/]*//[^:/?#]*):[^/?#]*@", "$1@");
        return topic.substring(0, Math.min(topic.length(), TOPIC_PART_LENGTH)).replace('.', '-') + "-"
                + Digests.hex(Digests.md5().digest(identity.getBytes(UTF_8))).substring(0, 16);
    }
}
