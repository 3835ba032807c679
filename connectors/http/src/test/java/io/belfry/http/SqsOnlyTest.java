package io.belfry.http;

import static io.belfry.http.AwsFixture.ARN;
import static io.belfry.http.AwsFixture.QUEUE;
import static io.belfry.http.AwsFixture.SNS;
import static io.belfry.http.AwsFixture.SQS;
import static io.belfry.http.AwsFixture.TOPICS;
import static io.belfry.http.AwsFixture.stored;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.TopicView;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sns.model.Tag;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.QueueNameExistsException;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** What tools do that make, fill and delete their own queues. The SDK verifies each message's checksums. */
@ExtendWith(AwsFixture.class)
class SqsOnlyTest {
    private static final String REDRIVE =
            "{\"deadLetterTargetArn\":\"arn:aws:sqs:us-east-1:000000000000:jobs\",\"maxReceiveCount\":4}";

    @Test
    void aQueueReadsBackAsItWasMadeAndIsNotChangedByMakingItAgain() {
        Map<String, String> given = Map.of(
                "DelaySeconds",
                "5",
                "ReceiveMessageWaitTimeSeconds",
                "7",
                "VisibilityTimeout",
                "1800",
                "MaximumMessageSize",
                "262144",
                "MessageRetentionPeriod",
                "345600",
                "RedrivePolicy",
                REDRIVE,
                "SqsManagedSseEnabled",
                "false");

        String url = create("made", given);

        assertThat(attributes(url)).containsAllEntriesOf(given).doesNotContainKey("Policy");
        assertThat(create("made", given)).isEqualTo(url);
        assertThatThrownBy(() -> create("made", Map.of("VisibilityTimeout", "1")))
                .isInstanceOf(QueueNameExistsException.class)
                .hasMessageContaining("VisibilityTimeout");
        assertThat(attributes(url)).containsAllEntriesOf(given);

        set(url, Map.of("DelaySeconds", "0", "RedrivePolicy", ""));
        assertThat(attributes(url))
                .containsEntry("DelaySeconds", "0")
                .containsEntry("VisibilityTimeout", "1800")
                .doesNotContainKey("RedrivePolicy");
        SQS.deleteQueue(request -> request.queueUrl(url));
        assertThat(join(TOPICS.topics())).map(TopicView::name).containsExactly("jobs");
        assertThatThrownBy(() -> SQS.deleteQueue(request -> request.queueUrl(url)))
                .isInstanceOf(QueueDoesNotExistException.class);
        assertThatThrownBy(
                        () -> SQS.sendMessage(request -> request.queueUrl(url).messageBody("m")))
                .isInstanceOf(QueueDoesNotExistException.class);
    }

    @Test
    void messagesAreSentSinglyAndInBatches() {
        var attributes = Map.of(
                "raw",
                MessageAttributeValue.builder()
                        .dataType("Binary")
                        .binaryValue(SdkBytes.fromUtf8String("\0"))
                        .build(),
                "n",
                MessageAttributeValue.builder()
                        .dataType("Number.java.lang.Long")
                        .stringValue("7")
                        .build());

        String id = SQS.sendMessage(
                        request -> request.queueUrl(QUEUE).messageBody("süd").messageAttributes(attributes))
                .messageId();
        var batch = SQS.sendMessageBatch(request -> request.queueUrl(QUEUE)
                .entries(Stream.of("b", "a")
                        .map(each -> SendMessageBatchRequestEntry.builder()
                                .id(each)
                                .messageBody(each)
                                .messageAttributes(attributes)
                                .build())
                        .toList()));

        List<Message> received = receive(QUEUE);
        assertThat(received).map(Message::body).containsExactly("süd", "b", "a");
        assertThat(received)
                .map(Message::messageId)
                .containsExactly(
                        id,
                        batch.successful().get(0).messageId(),
                        batch.successful().get(1).messageId());
        assertThat(received).map(Message::messageAttributes).containsOnly(attributes);
    }

    @Test
    void theQueryProtocolDoesTheSame() {
        Request.form(
                        "sqs",
                        "Action=CreateQueue&QueueName=old&Attribute.1.Name=DelaySeconds&Attribute.1.Value=900&Tag.1.Key=team&Tag.1.Value=core")
                .send()
                .ok();
        Response sent = Request.form(
                        "sqs",
                        "Action=SendMessageBatch&QueueUrl=old&@Id=a&@MessageBody=m&@DelaySeconds=0&@MessageAttribute.1.Name=n&@MessageAttribute.1.Value.DataType=String&@MessageAttribute.1.Value.StringValue=v"
                                .replace("@", "SendMessageBatchRequestEntry.1."))
                .send()
                .ok();

        Message message = receive("old").get(0);
        assertThat(sent.values("MD5OfMessageBody")).containsExactly(message.md5OfBody());
        assertThat(sent.values("MD5OfMessageAttributes")).containsExactly(message.md5OfMessageAttributes());
        assertThat(Request.form("sqs", "Action=ListQueueTags&QueueUrl=old")
                        .send()
                        .body())
                .contains("<Tag><Key>team</Key><Value>core</Value></Tag>");
    }

    @Test
    void aDelayedMessageIsCountedApartAndWakesAReceiveThatWaitsAsItsQueueSays() {
        SQS.sendMessage(
                request -> request.queueUrl(QUEUE).messageBody("much later").delaySeconds(900));
        assertThat(attributes(QUEUE))
                .containsEntry("ApproximateNumberOfMessagesDelayed", "1")
                .containsEntry("ApproximateNumberOfMessages", "0")
                .containsEntry("ApproximateNumberOfMessagesNotVisible", "0");
        assertThat(receive(QUEUE)).isEmpty();

        set(QUEUE, Map.of("DelaySeconds", "1", "ReceiveMessageWaitTimeSeconds", "20"));
        SQS.sendMessage(request -> request.queueUrl(QUEUE).messageBody("later"));

        assertThat(receive(QUEUE)).map(Message::body).containsExactly("later");
    }

    @Test
    void aFifoQueueDeduplicatesByContentIfAsked() {
        Map<String, String> fifo = Map.of("FifoQueue", "true", "ContentBasedDeduplication", "true");
        String url = create("ordered.fifo", fifo);

        Stream.of("a", "b", "a")
                .forEach(body -> SQS.sendMessage(request -> request.queueUrl(url)
                        .messageBody(body)
                        .messageGroupId("g")
                        .delaySeconds(0)));

        assertThat(attributes(url)).containsAllEntriesOf(fifo);
        assertThat(receive(url)).map(Message::body).containsExactly("a", "b");
    }

    @Test
    void whatIsDoneToOneQueueOfATopicLeavesTheOthersAlone() {
        join(TOPICS.createConsumer("jobs", "audit", ConsumerOptions.defaults()));
        AwsFixture.push("kept");

        assertThatThrownBy(() ->
                        SQS.sendMessage(request -> request.queueUrl("audit").messageBody("m")))
                .hasMessageContaining("Send to jobs");
        set("audit", Map.of("VisibilityTimeout", "9", "MaximumMessageSize", "1048576"));
        assertThat(attributes(QUEUE)).containsEntry("VisibilityTimeout", "600");
        assertThatThrownBy(() -> SQS.deleteQueue(request -> request.queueUrl(QUEUE)))
                .hasMessageContaining("Unsubscribe them first");
        assertThatThrownBy(
                        () -> set(create("other", Map.of()), Map.of("RedrivePolicy", REDRIVE.replace("jobs", "audit"))))
                .hasMessageContaining("is a consumer");

        assertThat(receive("audit")).map(Message::body).containsExactly("kept");
        SQS.deleteQueue(request -> request.queueUrl("audit"));
        assertThat(stored()).containsExactly("kept");
    }

    @Test
    void aQueueThatIsMadeAgainHasNothingOfTheOldOne() {
        AwsFixture.push("old");
        SQS.deleteQueue(request -> request.queueUrl(QUEUE));

        assertThat(attributes(create("jobs", Map.of())))
                .containsEntry("VisibilityTimeout", "30")
                .containsEntry("ApproximateNumberOfMessages", "0");
        assertThatThrownBy(() ->
                        SQS.createQueue(request -> request.queueName("jobs").tags(Map.of("a", "b"))))
                .isInstanceOf(QueueNameExistsException.class);
        join(TOPICS.deleteConsumer("jobs"));
        assertThatThrownBy(() -> create("jobs", Map.of())).hasMessageContaining("is a topic");
    }

    @Test
    void anActionInAUrlIsRefusedAsSuch() {
        assertThat(new Request("sqs", "GET", "/?Action=ListQueues", new byte[0])
                        .send()
                        .message())
                .contains("POST it");
    }

    @Test
    void tagsThatAreSetAtOnceAllStay() {
        IntStream.range(0, 8)
                .parallel()
                .forEach(i -> SQS.tagQueue(request -> request.queueUrl(QUEUE).tags(Map.of("t" + i, "<é>"))));
        SNS.tagResource(request -> request.resourceArn(ARN)
                .tags(Tag.builder().key("empty").value("").build()));
        SQS.untagQueue(request -> request.queueUrl(QUEUE).tagKeys("t0", "absent"));
        SNS.untagResource(request -> request.resourceArn(ARN).tagKeys("t1"));

        assertThat(SQS.listQueueTags(request -> request.queueUrl(QUEUE)).tags())
                .hasSize(7)
                .containsEntry("t7", "<é>")
                .containsEntry("empty", "");
        assertThat(SNS.listTagsForResource(request -> request.resourceArn(ARN)).tags())
                .map(Tag::key)
                .containsExactly("empty", "t2", "t3", "t4", "t5", "t6", "t7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Policy                    | {"Statement":[{"Effect":"Deny"}]} | would not enforce
            KmsMasterKeyId            | alias/key                         | does not encrypt
            SqsManagedSseEnabled      | true                              | does not encrypt
            RedriveAllowPolicy        | {"redrivePermission":"denyAll"}   | any queue
            DeduplicationScope        | messageGroup                      | whole topic
            FifoQueue                 | true                              | ends in .fifo
            ContentBasedDeduplication | true                              | ends in .fifo
            DelaySeconds              | 901                               | 0 to 900
            Colour                    | red                               | Colour
            """)
    void whatWouldNotHoldIsRefused(String name, String value, String why) {
        assertThatThrownBy(() -> create("refused", Map.of(name, value))).hasMessageContaining(why);
        assertThatThrownBy(() -> set(QUEUE, Map.of(name, value))).hasMessageContaining(why);
        assertThatThrownBy(() -> SNS.setTopicAttributes(
                        request -> request.topicArn(ARN).attributeName(name).attributeValue(value)))
                .hasMessageContaining(why);
        assertThat(join(TOPICS.topics())).hasSize(1);
    }

    @Test
    void aTopicHasAPolicyWithNoStatement() {
        String policy = SNS.getTopicAttributes(request -> request.topicArn(ARN))
                .attributes()
                .get("Policy");

        assertThat(policy).contains("\"Statement\":[]");
        SNS.setTopicAttributes(
                request -> request.topicArn(ARN).attributeName("Policy").attributeValue(policy));
    }

    @Test
    void aSubjectIsKeptAndAStructureIsResolvedOrRefused() {
        SNS.publish(request -> request.topicArn(ARN)
                .subject("Fan")
                .messageStructure("json")
                .message("{\"default\":\"stopped\",\"email\":\"Dear all\"}"));

        assertThatThrownBy(() -> SNS.publish(request ->
                        request.topicArn(ARN).messageStructure("json").message("{\"default\":\"a\",\"sqs\":\"b\"}")))
                .hasMessageContaining("one text");
        assertThat(receive(QUEUE)).singleElement().satisfies(message -> {
            assertThat(message.body()).isEqualTo("stopped");
            assertThat(message.messageAttributes().get("Subject").stringValue()).isEqualTo("Fan");
        });
    }

    @Test
    void aBatchOfThreeMebibytesIsTakenHoweverMuchItsEncodingGrows() {
        String body = "\"{".repeat(1 << 19);
        List<String> ids = List.of("a", "b", "c");

        SNS.publishBatch(request -> request.topicArn(ARN)
                .publishBatchRequestEntries(ids.stream()
                        .map(id -> PublishBatchRequestEntry.builder()
                                .id(id)
                                .message(body)
                                .build())
                        .toList()));
        assertThat(stored().equals(List.of(body, body, body))).isTrue();
        SQS.sendMessageBatch(request -> request.queueUrl(QUEUE)
                .entries(ids.stream()
                        .map(id -> SendMessageBatchRequestEntry.builder()
                                .id(id)
                                .messageBody(body)
                                .build())
                        .toList()));
        assertThat(AwsFixture.meta().visible()).isEqualTo(6);
    }

    @Test
    void aLongPollWhoseClientHasHungUpTakesNothing() throws IOException {
        for (Protocol protocol : Protocol.values()) {
            int open = AwsFixture.SERVLET.openRequests();
            try (Socket socket =
                    protocol.request("ReceiveMessage", "'WaitTimeSeconds':20").begin()) {
                eventually().until(() -> AwsFixture.SERVLET.openRequests() > open);
            }
        }

        AwsFixture.push("wanted");

        eventually()
                .until(() -> AwsFixture.SERVLET.openRequests() == 0
                        && AwsFixture.meta().visible() == 1);
        assertThat(join(TOPICS.peek("jobs", 1))).map(Entry::receives).containsExactly(0);
    }

    private static String create(String name, Map<String, String> attributes) {
        return SQS.createQueue(request -> request.queueName(name).attributesWithStrings(attributes))
                .queueUrl();
    }

    private static void set(String url, Map<String, String> attributes) {
        SQS.setQueueAttributes(request -> request.queueUrl(url).attributesWithStrings(attributes));
    }

    private static Map<String, String> attributes(String url) {
        return SQS.getQueueAttributes(request -> request.queueUrl(url).attributeNamesWithStrings("All"))
                .attributesAsStrings();
    }

    private static List<Message> receive(String url) {
        return SQS.receiveMessage(
                        request -> request.queueUrl(url).maxNumberOfMessages(10).messageAttributeNames("All"))
                .messages();
    }
}
