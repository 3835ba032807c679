package io.belfry.bench.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.RunFailure;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The calls that an AWS SDK would make: SQS in its JSON protocol, and SNS in the Query protocol. For one thread. */
final class SqsClient implements AutoCloseable {
    private static final Pattern TOPIC_ARN = Pattern.compile("<TopicArn>([^<]+)</TopicArn>");
    private static final Pattern MESSAGE_ID = Pattern.compile("<MessageId>", Pattern.LITERAL);
    private static final List<String> SIZES =
            List.of("ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible");

    private final HttpConnection connection;
    private final Signer sqs;
    private final Signer sns;

    SqsClient(int port, String secret) throws IOException {
        connection = new HttpConnection(port);
        sqs = new Signer(BenchPorts.HOST + ":" + port, "sqs", secret);
        sns = new Signer(BenchPorts.HOST + ":" + port, "sns", secret);
    }

    SqsQueue create(String name, boolean asTopic) throws IOException {
        if (!asTopic) {
            return new SqsQueue(text(callSqs("CreateQueue", Map.of("QueueName", name)), "QueueUrl"), Optional.empty());
        }
        String reply = callSns("CreateTopic", "&Name=" + name);
        Matcher arn = TOPIC_ARN.matcher(reply);
        check(arn.find(), "CreateTopic", reply);
        return new SqsQueue(
                text(callSqs("GetQueueUrl", Map.of("QueueName", name)), "QueueUrl"), Optional.of(arn.group(1)));
    }

    void publish(SqsQueue to, List<String> bodies) throws IOException {
        if (to.topicArn().isEmpty()) {
            batch("SendMessageBatch", to, "MessageBody", bodies);
            return;
        }
        StringBuilder form = new StringBuilder("&TopicArn=")
                .append(URLEncoder.encode(to.topicArn().get(), UTF_8));
        for (int number = 1; number <= bodies.size(); number++) {
            String entry = "&PublishBatchRequestEntries.member." + number;
            form.append(entry).append(".Id=").append(number);
            form.append(entry).append(".Message=").append(URLEncoder.encode(bodies.get(number - 1), UTF_8));
        }
        String reply = callSns("PublishBatch", form.toString());
        check(MESSAGE_ID.matcher(reply).results().count() == bodies.size(), "PublishBatch", reply);
    }

    /** Returns the bodies. */
    List<String> receiveAndDelete(SqsQueue from, int most) throws IOException {
        List<Map<?, ?>> messages = objects(
                callSqs("ReceiveMessage", Map.of("QueueUrl", from.queueUrl(), "MaxNumberOfMessages", most)),
                "Messages");
        if (!messages.isEmpty()) {
            batch(
                    "DeleteMessageBatch",
                    from,
                    "ReceiptHandle",
                    messages.stream()
                            .map(message -> text(message, "ReceiptHandle"))
                            .toList());
        }
        return messages.stream().map(message -> text(message, "Body")).toList();
    }

    /** The messages that are visible or held by a consumer. */
    long size(SqsQueue of) throws IOException {
        Map<?, ?> reply = callSqs("GetQueueAttributes", Map.of("QueueUrl", of.queueUrl(), "AttributeNames", SIZES));
        Map<?, ?> attributes = (Map<?, ?>) requireNonNull(reply.get("Attributes"));
        return SIZES.stream()
                .mapToLong(name -> Long.parseLong(text(attributes, name)))
                .sum();
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }

    private void batch(String action, SqsQueue queue, String field, List<String> values) throws IOException {
        List<Map<String, String>> entries = IntStream.range(0, values.size())
                .mapToObj(index -> Map.of("Id", Integer.toString(index), field, values.get(index)))
                .toList();
        Map<?, ?> reply = callSqs(action, Map.of("QueueUrl", queue.queueUrl(), "Entries", entries));
        check(objects(reply, "Successful").size() == values.size(), action, reply);
    }

    private Map<?, ?> callSqs(String action, Map<String, ?> request) throws IOException {
        byte[] body = Json.write(request).getBytes(UTF_8);
        String reply = connection.post(
                sqs.headers("application/x-amz-json-1.0", Optional.of("AmazonSQS." + action), body), body);
        return (Map<?, ?>) requireNonNull(Json.parse(reply));
    }

    private String callSns(String action, String parameters) throws IOException {
        byte[] body = ("Action=" + action + "&Version=2010-03-31" + parameters).getBytes(UTF_8);
        return connection.post(sns.headers("application/x-www-form-urlencoded", Optional.empty(), body), body);
    }

    private static List<Map<?, ?>> objects(Map<?, ?> in, String name) {
        return in.get(name) instanceof List<?> list
                ? list.stream().<Map<?, ?>>map(each -> (Map<?, ?>) each).toList()
                : List.of();
    }

    private static String text(Map<?, ?> in, String name) {
        return (String) requireNonNull(in.get(name), name);
    }

    private static void check(boolean succeeded, String action, Object reply) {
        if (!succeeded) {
            throw new RunFailure(action + " did not succeed: " + reply);
        }
    }
}
