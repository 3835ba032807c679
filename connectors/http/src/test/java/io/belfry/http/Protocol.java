package io.belfry.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.model.internal.Json;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Says one SQS call in either protocol. Its parameters are given as JSON with single quotes. */
enum Protocol {
    JSON,
    QUERY;

    /** The queue is the tests' own, unless the members name another. */
    Request request(String action, String members) {
        Map<Object, Object> parameters = new LinkedHashMap<>(Map.of("QueueUrl", AwsFixture.QUEUE));
        parameters.putAll((Map<?, ?>) Json.parse("{" + members.replace('\'', '"') + "}"));
        if (this == JSON) {
            return Request.json(action, Json.write(parameters));
        }
        var form = new StringJoiner("&").add("Action=" + action).add("Version=2012-11-05");
        parameters.forEach((name, value) -> flatten(
                name.equals("Entries")
                        ? action + "RequestEntry"
                        : name.toString().replaceAll("Names$", "Name"),
                value,
                form));
        return Request.form("sqs", form.toString());
    }

    Response call(String action, String members) {
        return request(action, members).send();
    }

    /** Leases messages, and gives their handles. */
    List<String> receive(int max) {
        return call("ReceiveMessage", "'MaxNumberOfMessages':" + max).ok().values("ReceiptHandle");
    }

    Response deleteBatch(String firstId, String firstHandle, String secondId, String secondHandle) {
        return call(
                "DeleteMessageBatch",
                "'Entries':[{'Id':'%s','ReceiptHandle':'%s'},{'Id':'%s','ReceiptHandle':'%s'}]"
                        .formatted(firstId, firstHandle, secondId, secondHandle));
    }

    private static void flatten(String name, Object value, StringJoiner form) {
        if (value instanceof List<?> items) {
            IntStream.range(0, items.size()).forEach(i -> flatten(name + "." + (i + 1), items.get(i), form));
        } else if (value instanceof Map<?, ?> members) {
            members.forEach((member, its) -> flatten(name + "." + member, its, form));
        } else if (value != null) {
            form.add(name + "=" + URLEncoder.encode(value.toString(), UTF_8));
        }
    }
}
