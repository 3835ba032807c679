package io.belfry.http.wire;

import io.belfry.web.internal.Answer;
import io.belfry.web.internal.Spool;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** A service in one protocol, which decides the envelope of results and errors. */
public enum Dialect {
    SQS_JSON("sqs", ""),
    SQS_QUERY("sqs", "http://queue.amazonaws.com/doc/2012-11-05/"),
    SNS("sns", "http://sns.amazonaws.com/doc/2010-03-31/"),
    S3("s3", "http://s3.amazonaws.com/doc/2006-03-01/");

    private final String service;
    private final String namespace;

    Dialect(String service, String namespace) {
        this.service = service;
        this.namespace = namespace;
    }

    /** The name that its requests are signed for. */
    public String service() {
        return service;
    }

    public Answer success(int status, String action, ActionResult result, Spool body) {
        String id = requestId();
        if (this == SQS_JSON) {
            new JsonReply(body).document(result);
        } else if (this != S3) {
            new XmlReply(body).document(action + "Response", namespace, reply -> {
                reply.group(action + "Result", result);
                reply.group("ResponseMetadata", metadata -> metadata.text("RequestId", id));
            });
        } else if (result != ActionResult.NONE) {
            new XmlReply(body).document("NotificationConfiguration", namespace, result);
        }
        return new Answer(status, headers(id), body);
    }

    public Answer failure(AwsFault fault, Spool body) {
        String id = requestId();
        AwsError.Spelling error = fault.problem().in(this);
        String side = error.status() < 500 ? "Sender" : "Receiver";
        Map<String, String> headers = new HashMap<>(headers(id));
        switch (this) {
            case SQS_JSON -> {
                headers.put("x-amzn-query-error", error.queryCode() + ";" + side);
                new JsonReply(body).document(reply -> {
                    reply.text("__type", "com.amazonaws.sqs#" + error.name());
                    reply.text("message", fault.text());
                });
            }
            case SQS_QUERY, SNS ->
                new XmlReply(body).document("ErrorResponse", namespace, reply -> {
                    reply.group("Error", details -> {
                        details.text("Type", side);
                        details.text("Code", this == SNS ? error.name() : error.queryCode());
                        details.text("Message", fault.text());
                    });
                    reply.text("RequestId", id);
                });
            case S3 ->
                new XmlReply(body).document("Error", "", reply -> {
                    reply.text("Code", error.name());
                    reply.text("Message", fault.text());
                    reply.text("RequestId", id);
                });
        }
        return new Answer(error.status(), headers, body);
    }

    private Map<String, String> headers(String id) {
        return switch (this) {
            case SQS_JSON -> Map.of("Content-Type", "application/x-amz-json-1.0", "x-amzn-RequestId", id);
            case SQS_QUERY, SNS -> Map.of("Content-Type", "text/xml", "x-amzn-RequestId", id);
            case S3 -> Map.of("Content-Type", "application/xml", "x-amz-request-id", id);
        };
    }

    private static String requestId() {
        var random = ThreadLocalRandom.current();
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}
