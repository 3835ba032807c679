package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.eventnotifications.s3.model.S3EventNotification;
import software.amazon.awssdk.eventnotifications.s3.model.S3EventNotificationRecord;

/** The SDK for Java speaks SQS's JSON protocol, and Debian's boto3 and CLI its Query protocol. */
@ExtendWith(SharedNodes.class)
class StockClientsIT {
    private static final String TEXT = " <a> & \"b\"\r\n+%20 süd \uD83D\uDD14 ";

    private StockClient client = new JavaSdk();

    @AfterEach
    void cleanUp() throws IOException {
        client.close();
        node(1).exec("belfry:topic-delete --force jobs; belfry:topic-delete --force inventory");
    }

    @Test
    void theSdkForJavaPassesTheScenario() throws IOException {
        scenario();
    }

    @Test
    void boto3PassesTheScenario() throws IOException {
        Programs.require(node(1));
        client = StockClient.boto3(node(1));
        scenario();
    }

    @Test
    @Tag("ci")
    void theCliPassesTheScenario() throws IOException {
        Programs.require(node(1));
        client = StockClient.cli();
        scenario();
    }

    @Test
    void boto3SetsABucketsNotificationsAndAwsOwnParserReadsTheRecords() throws IOException {
        Programs.require(node(1));
        client = StockClient.boto3(node(1));
        String key = "Zürich café 1+1%";
        node(1).exec("belfry:data-put config /sites '{}'");
        String topic = call(1, "sns CreateTopic", "{'Name':'inventory'}")
                .path("TopicArn")
                .asText();
        String configurations = """
                [{'Id':'swiss', 'TopicArn':'%s', 'Events':['s3:ObjectCreated:*', 's3:ObjectRemoved:Delete'],
                  'Filter':{'Key':{'FilterRules':[{'Name':'prefix', 'Value':'Zür'}]}}}]""".formatted(topic);

        call(
                2,
                "s3 PutBucketNotificationConfiguration",
                "{'Bucket':'sites','NotificationConfiguration':{'TopicConfigurations':%s}}".formatted(configurations));
        assertThat(call(3, "s3 GetBucketNotificationConfiguration", "{'Bucket':'sites'}")
                        .path("TopicConfigurations"))
                .isEqualTo(json(configurations));

        node(1).exec("belfry:data-put config /sites '{\"" + key + "\":{\"floor\":\"2\"},\"Oslo\":{}}'");
        node(2).exec("belfry:data-delete config /sites");
        List<S3EventNotificationRecord> records = call(
                        3, "sqs ReceiveMessage", "{'QueueUrl':'inventory','MaxNumberOfMessages':10}")
                .findValuesAsText("Body")
                .stream()
                .flatMap(body -> S3EventNotification.fromJson(body).getRecords().stream())
                .toList();

        assertThat(records)
                .map(S3EventNotificationRecord::getEventName)
                .containsExactly("ObjectCreated:Put", "ObjectRemoved:Delete");
        assertThat(records).allSatisfy(record -> {
            assertThat(record.getS3().getObject().getUrlDecodedKey()).isEqualTo(key);
            assertThat(record.getS3().getBucket().getName()).isEqualTo("sites");
            assertThat(record.getS3().getConfigurationId()).isEqualTo("swiss");
            assertThat(record.getEventTime()).isNotNull();
            assertThat(record.getEventSource()).isEqualTo("aws:s3");
            assertThat(record.getRequestParameters().getSourceIpAddress()).isEqualTo("127.0.0.1");
        });
        assertThat(records.get(0).getS3().getObject().getSizeAsLong()).isEqualTo("{\"floor\":\"2\"}".length());
        assertThat(records)
                .map(record -> record.getS3().getObject().getSequencer())
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    @Tag("ci")
    void theManualsRecipesDoWhatItSays(@TempDir Path folder) throws IOException {
        Programs.require(node(1));
        var script = new StringBuilder("set -euo pipefail\n");
        String worker = "";
        String manual = Files.readString(SharedNodes.CHECKOUT.resolve("docs/guide/sqs.md"));
        for (MatchResult block : Pattern.compile("(?s)```(sh|python)\n(.*?)```")
                .matcher(manual)
                .results()
                .toList()) {
            if (block.group(2).contains("while True")) {
                worker = block.group(2);
            } else {
                script.append(
                        block.group(1).equals("sh")
                                ? block.group(2)
                                : "python3 - <<'END'\n" + block.group(2) + "END\n");
            }
        }

        Programs.Outcome outcome = Programs.run(Programs.command(node(1), "bash", "-c", script.toString()));

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.out()).containsSubsequence("ATTRIBUTES\t1\n", "'Id': 'switches'", "\"key\":\"sw-1\"");
        Path printed = folder.resolve("printed");
        Process working = Programs.command(node(2), Programs.PYTHON, "-c", worker)
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile())
                .start();
        try {
            eventually().until(() -> !working.isAlive() || counts().equals("0 0"));
            assertThat(printed).hasContent("working on second job");
        } finally {
            working.destroy();
            node(1).exec("belfry:data-delete config /devices");
        }
    }

    /** Each call goes to another node than the one before. */
    private void scenario() throws IOException {
        String topic = call(1, "sns CreateTopic", "{'Name':'jobs','Attributes':{'VisibilityTimeout':'600'}}")
                .path("TopicArn")
                .asText();
        String queue = call(2, "sqs GetQueueUrl", "{'QueueName':'jobs'}")
                .path("QueueUrl")
                .asText();
        assertThat(queue).isEqualTo(node(2).http().endpoint() + "/000000000000/jobs");

        call(
                3,
                "sns Publish",
                "{'TopicArn':'%s','Message':@,'MessageAttributes':{'note':{'DataType':'String','StringValue':@}}}"
                        .formatted(topic));
        String entries = IntStream.rangeClosed(2, 6)
                .mapToObj("{'Id':'e%1$d','Message':'%1$d'}"::formatted)
                .collect(Collectors.joining(","));
        assertThat(call(
                                1,
                                "sns PublishBatch",
                                "{'TopicArn':'%s','PublishBatchRequestEntries':[%s]}".formatted(topic, entries))
                        .path("Successful"))
                .hasSize(5);

        JsonNode received = call(
                2,
                "sqs ReceiveMessage",
                "{'QueueUrl':'%s','MaxNumberOfMessages':5,'MessageAttributeNames':['All']}".formatted(queue));
        assertThat(received.findValuesAsText("Body")).containsExactly(TEXT, "2", "3", "4", "5");
        assertThat(received.at("/Messages/0/MessageAttributes/note/StringValue").asText())
                .isEqualTo(TEXT);
        List<String> handles = received.findValuesAsText("ReceiptHandle");

        call(3, "sqs DeleteMessage", "{'QueueUrl':'%s','ReceiptHandle':'%s'}".formatted(queue, handles.get(0)));
        String range = "[{'Id':'range-start','ReceiptHandle':'%s'},{'Id':'range-end','ReceiptHandle':'%s'}]"
                .formatted(handles.get(1), handles.get(3));
        assertThat(call(1, "sqs DeleteMessageBatch", "{'QueueUrl':'%s','Entries':%s}".formatted(queue, range))
                        .path("Successful"))
                .hasSize(2);
        assertThat(counts()).isEqualTo("1 1");

        String changes =
                "[{'Id':'back','ReceiptHandle':'%s','VisibilityTimeout':0},{'Id':'bad','ReceiptHandle':'x','VisibilityTimeout':0}]"
                        .formatted(handles.get(4));
        assertThat(call(
                                3,
                                "sqs ChangeMessageVisibilityBatch",
                                "{'QueueUrl':'%s','Entries':%s}".formatted(queue, changes))
                        .findValuesAsText("Code"))
                .containsExactly("ReceiptHandleIsInvalid");
        JsonNode again = call(
                1,
                "sqs ReceiveMessage",
                "{'QueueUrl':'%s','MaxNumberOfMessages':10,'WaitTimeSeconds':20,'AttributeNames':['All']}"
                        .formatted(queue));
        assertThat(again.findValuesAsText("Body")).containsExactly("5", "6");
        assertThat(again.findValuesAsText("ApproximateReceiveCount")).containsExactly("2", "1");

        call(2, "sns DeleteTopic", "{'TopicArn':'%s'}".formatted(topic));
        assertThat(client.call(node(3), "sqs", "GetQueueUrl", json("{'QueueName':'jobs'}"))
                        .path("Error")
                        .asText())
                .isEqualTo("AWS.SimpleQueueService.NonExistentQueue");
    }

    /** How many of the jobs are visible, and how many are not. */
    private String counts() throws IOException {
        JsonNode all = call(2, "sqs GetQueueAttributes", "{'QueueUrl':'jobs','AttributeNames':['All']}")
                .path("Attributes");
        return all.path("ApproximateNumberOfMessages").asText() + " "
                + all.path("ApproximateNumberOfMessagesNotVisible").asText();
    }

    private JsonNode call(int node, String serviceAndAction, String parameters) throws IOException {
        String[] names = serviceAndAction.split(" ", 2);
        JsonNode result = client.call(node(node), names[0], names[1], json(parameters));
        assertThat(result.has("Error")).as("%s: %s", serviceAndAction, result).isFalse();
        return result;
    }

    /** Reads JSON with single quotes, in which {@code @} stands for the awkward text. */
    private static JsonNode json(String text) throws IOException {
        return StockClient.JSON.readTree(
                text.replace('\'', '"').replace("@", StockClient.JSON.writeValueAsString(TEXT)));
    }
}
