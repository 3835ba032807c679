package io.belfry.bench.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.RunFailure;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The calls that an AWS SDK would make, in SQS's JSON protocol. For one thread. */
final class SqsClient implements AutoCloseable {
    private static final List<String> SIZES =
            List.of("ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible");

    private final HttpConnection connection;
    private final Signer sqs;

    SqsClient(int port, String secret) throws IOException {
        connection = new HttpConnection(port);
        sqs = new Signer(BenchPorts.HOST + ":" + port, "sqs", secret);
    }

    /** Returns its URL. */
    String create(String name) throws IOException {
        return text(callSqs("CreateQueue", Map.of("QueueName", name)), "QueueUrl");
    }

    void publish(String to, List<String> bodies) throws IOException {
        batch("SendMessageBatch", to, "MessageBody", bodies);
    }

    /** Returns the bodies. */
    List<String> receiveAndDelete(String from, int most) throws IOException {
        List<Map<?, ?>> messages =
                objects(callSqs("ReceiveMessage", Map.of("QueueUrl", from, "MaxNumberOfMessages", most)), "Messages");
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
    long size(String of) throws IOException {
        Map<?, ?> reply = callSqs("GetQueueAttributes", Map.of("QueueUrl", of, "AttributeNames", SIZES));
        Map<?, ?> attributes = (Map<?, ?>) requireNonNull(reply.get("Attributes"));
        return SIZES.stream()
                .mapToLong(name -> Long.parseLong(text(attributes, name)))
                .sum();
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }

    private void batch(String action, String queue, String field, List<String> values) throws IOException {
        List<Map<String, String>> entries = IntStream.range(0, values.size())
                .mapToObj(index -> Map.of("Id", Integer.toString(index), field, values.get(index)))
                .toList();
        Map<?, ?> reply = callSqs(action, Map.of("QueueUrl", queue, "Entries", entries));
        check(objects(reply, "Successful").size() == values.size(), action, reply);
    }

    private Map<?, ?> callSqs(String action, Map<String, ?> request) throws IOException {
        byte[] body = Json.write(request).getBytes(UTF_8);
        String reply = connection.post(
                sqs.headers("application/x-amz-json-1.0", Optional.of("AmazonSQS." + action), body), body);
        return (Map<?, ?>) requireNonNull(Json.parse(reply));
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
