package io.belfry.http.actions;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the messages that SQS and SNS clients send. The topic service validates them. */
final class MessageReader {
    private static final String SUBJECT = "Subject";

    /** The members of a structured SNS message that are meant for a protocol which Belfry has. */
    private static final List<String> PROTOCOLS = List.of("sqs", "http", "https");

    private MessageReader() {}

    static Message ofSqs(Parameters parameters) {
        if (!parameters.map("MessageSystemAttributes", "MessageSystemAttribute").isEmpty()) {
            throw AwsFault.unsupported(
                    "Belfry keeps no MessageSystemAttributes. Send a trace header as a message attribute.");
        }
        Message message =
                of(parameters, parameters.required("MessageBody"), attributesOf(parameters, "MessageAttribute"));
        return parameters
                .number("DelaySeconds", 0, 900)
                .map(Duration::ofSeconds)
                .map(message::withDelay)
                .orElse(message);
    }

    /** A message has no envelope to hold a subject, so that becomes an attribute. */
    static Message ofSns(Parameters parameters) {
        if (parameters.text("PhoneNumber").isPresent()) {
            throw AwsFault.unsupported("Belfry sends no text messages to phones.");
        }
        Map<String, MessageAttribute> attributes = attributesOf(parameters, "MessageAttributes.entry");
        parameters.text(SUBJECT).filter(subject -> !subject.isEmpty()).ifPresent(subject -> {
            if (attributes.put(SUBJECT, MessageAttribute.of("String", subject)) != null) {
                throw AwsFault.invalid(
                        "A Subject is kept as the attribute Subject, which this message has too. Give one of them.");
            }
        });
        String body = parameters.required("Message");
        return of(
                parameters,
                parameters
                        .text("MessageStructure")
                        .filter(structure -> !structure.isEmpty())
                        .map(structure -> textIn(body, structure))
                        .orElse(body),
                attributes);
    }

    private static Message of(Parameters parameters, String body, Map<String, MessageAttribute> attributes) {
        Message plain = attributes.isEmpty() ? Message.of(body) : Message.of(body, attributes);
        Message keyed = parameters.text("MessageGroupId").map(plain::withKey).orElse(plain);
        return parameters
                .text("MessageDeduplicationId")
                .map(keyed::withDeduplicationId)
                .orElse(keyed);
    }

    private static String textIn(String body, String structure) {
        Map<?, ?> texts = structure.equals("json") ? AwsAttributes.objectOf("Message", body) : Map.of();
        if (!(texts.get("default") instanceof String text)) {
            throw AwsFault.invalid("MessageStructure can only be json, and Message then needs a text for \"default\".");
        }
        if (PROTOCOLS.stream().map(texts::get).anyMatch(other -> other != null && !other.equals(text))) {
            throw AwsFault.unsupported("A topic keeps one text for all of its subscriptions, so those for "
                    + String.join(", ", PROTOCOLS) + " cannot differ from the default.");
        }
        return text;
    }

    private static Map<String, MessageAttribute> attributesOf(Parameters parameters, String item) {
        Map<String, MessageAttribute> attributes = new HashMap<>();
        parameters
                .map("MessageAttributes", item)
                .forEach((name, value) -> attributes.put(name, attributeOf(name, value)));
        return attributes;
    }

    private static MessageAttribute attributeOf(String name, Parameters value) {
        String type = value.required("DataType");
        Optional<String> text = value.text("StringValue");
        Optional<String> binary = value.text("BinaryValue");
        if (text.isPresent() == binary.isPresent()
                || !value.texts("StringListValues", "StringListValue").isEmpty()
                || !value.texts("BinaryListValues", "BinaryListValue").isEmpty()) {
            throw AwsFault.invalid("The message attribute " + AwsFault.quote(name)
                    + " needs one of StringValue and BinaryValue, and no list.");
        }
        if (text.isPresent()) {
            return MessageAttribute.of(type, text.get());
        }
        try {
            return MessageAttribute.of(type, Base64.getDecoder().decode(binary.orElseThrow()));
        } catch (IllegalArgumentException e) {
            throw AwsFault.invalid("The BinaryValue of " + AwsFault.quote(name) + " is not Base64.");
        }
    }
}
