package io.belfry.http;

import static io.belfry.http.AwsFixture.ARN;
import static io.belfry.http.AwsFixture.ENDPOINT;
import static io.belfry.http.AwsFixture.QUEUE;
import static io.belfry.http.AwsFixture.SERVLET;
import static io.belfry.http.AwsFixture.SNS;
import static io.belfry.http.AwsFixture.SQS;
import static io.belfry.http.AwsFixture.TOPIC;
import static io.belfry.http.AwsFixture.TOPICS;
import static io.belfry.http.AwsFixture.meta;
import static io.belfry.http.AwsFixture.push;
import static io.belfry.http.AwsFixture.stored;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;

@ExtendWith(AwsFixture.class)
class QueuesTest {
    private static final String AWKWARD =
            " \r\n\r\t<a b=\"c\">&amp; ]]> + %20 %zz \\u0041 \\ ' \u007f\u0085\u00a0\u2028 süd 東 \uD83D\uDD14 \uFFFD \uDBFF\uDFFF \n ";

    @ParameterizedTest
    @EnumSource
    void textComesBackByteForByteWithItsChecksum(Protocol protocol) throws NoSuchAlgorithmException {
        String largest = "é\r<".repeat((1 << 20) / 4);
        Request.publish(AWKWARD).send().ok();
        Request.publish(largest).send().ok();

        Response reply =
                protocol.call("ReceiveMessage", "'MaxNumberOfMessages':2").ok();

        assertThat(reply.values("Body").equals(List.of(AWKWARD, largest))).isTrue();
        assertThat(reply.values("MD5OfBody").get(0))
                .isEqualTo(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("MD5").digest(AWKWARD.getBytes(UTF_8))));
    }

    @Test
    void theSdkChecksAttributesAndGetsOnlyThoseItAsksFor() {
        SNS.publish(call -> call.topicArn(ARN)
                .message("m")
                .messageAttributes(Map.of(
                        "net.site",
                                MessageAttributeValue.builder()
                                        .dataType("String")
                                        .stringValue(AWKWARD)
                                        .build(),
                        "net.port",
                                MessageAttributeValue.builder()
                                        .dataType("Number.int")
                                        .stringValue("7")
                                        .build(),
                        "Raw",
                                MessageAttributeValue.builder()
                                        .dataType("Binary")
                                        .binaryValue(SdkBytes.fromByteArray(new byte[] {0, -1, -5}))
                                        .build())));

        var all = glance("All");

        assertThat(all.md5OfMessageAttributes()).isNotNull();
        assertThat(all.messageAttributes().get("net.site").stringValue()).isEqualTo(AWKWARD);
        assertThat(all.messageAttributes().get("net.port").dataType()).isEqualTo("Number.int");
        assertThat(all.messageAttributes().get("Raw").binaryValue().asByteArray())
                .containsExactly(0, -1, -5);
        assertThat(glance("net.*").messageAttributes()).containsOnlyKeys("net.site", "net.port");
        assertThat(glance("Raw").messageAttributes()).containsOnlyKeys("Raw");
        assertThat(glance("other").attributesAsStrings())
                .containsEntry("ApproximateReceiveCount", "4")
                .containsKeys("SentTimestamp", "ApproximateFirstReceiveTimestamp");
        assertThat(Protocol.QUERY
                        .call("ReceiveMessage", "'MessageAttributeNames':['All']")
                        .values("MD5OfMessageAttributes"))
                .containsExactly(all.md5OfMessageAttributes());
    }

    @ParameterizedTest
    @EnumSource
    void aReceiveTakesOneByDefaultAndAnEmptyOneStillHasABody(Protocol protocol) {
        assertThat(protocol.call("ReceiveMessage", "").ok().body()).containsAnyOf("{}", "<ReceiveMessageResult>");
        push("a", "b");

        assertThat(protocol.call("ReceiveMessage", "").values("Body")).containsExactly("a");
    }

    @ParameterizedTest
    @EnumSource
    void aLongPollEndsWithTheFirstMessage(Protocol protocol) throws IOException {
        try (Socket poll =
                protocol.request("ReceiveMessage", "'WaitTimeSeconds':20").begin()) {
            eventually().until(() -> SERVLET.openRequests() == 1);
            push("late");

            assertThat(Response.from(poll).values("Body")).containsExactly("late");
        }
    }

    @ParameterizedTest
    @EnumSource
    void deletingAfterTheLeaseHasPassedToAnotherIsNoErrorAndLeavesItTheirs(Protocol protocol) {
        push("m");
        String outdated = protocol.call("ReceiveMessage", "'VisibilityTimeout':1")
                .values("ReceiptHandle")
                .get(0);
        String current = protocol.call("ReceiveMessage", "'WaitTimeSeconds':20")
                .values("ReceiptHandle")
                .get(0);

        protocol.call("DeleteMessage", "'ReceiptHandle':'" + outdated + "'").ok();

        assertThat(meta().leased()).isOne();
        assertThat(protocol.call("ChangeMessageVisibility", "'VisibilityTimeout':0,'ReceiptHandle':'" + outdated + "'")
                        .error())
                .isEqualTo("400 AWS.SimpleQueueService.MessageNotInflight");
        protocol.call("DeleteMessage", "'ReceiptHandle':'" + current + "'").ok();
        assertThat(stored()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anUnknownQueueIsTheTypedErrorWithItsLegacyCodeAndDoesNotAppear(Protocol protocol) {
        assertThat(protocol.call("GetQueueUrl", "'QueueName':'absent'").error())
                .isEqualTo("400 AWS.SimpleQueueService.NonExistentQueue");
        assertThatExceptionOfType(QueueDoesNotExistException.class)
                .isThrownBy(() -> SQS.getQueueUrl(call -> call.queueName("absent")))
                .satisfies(e -> assertThat(e.awsErrorDetails().errorCode())
                        .isEqualTo("AWS.SimpleQueueService.NonExistentQueue"));
        assertThat(SQS.listQueues().queueUrls()).containsExactly(QUEUE);
    }

    @Test
    void holdingTheLastMessageShowsAsNotVisible() {
        push("last");
        Protocol.JSON.receive(1);

        assertThat(SQS.getQueueAttributes(call -> call.queueUrl(TOPIC).attributeNames(QueueAttributeName.ALL))
                        .attributesAsStrings())
                .containsEntry("ApproximateNumberOfMessages", "0")
                .containsEntry("ApproximateNumberOfMessagesNotVisible", "1")
                .containsEntry("ApproximateNumberOfMessagesDelayed", "0")
                .containsEntry("VisibilityTimeout", "600")
                .containsEntry("MessageRetentionPeriod", "2000000000")
                .containsEntry("MaximumMessageSize", "1048576")
                .containsEntry("QueueArn", "arn:aws:sqs:us-east-1:000000000000:jobs");
        assertThat(Protocol.QUERY
                        .call(
                                "GetQueueAttributes",
                                "'AttributeNames':['ApproximateNumberOfMessagesNotVisible','Policy']")
                        .values("Attribute"))
                .containsExactly("ApproximateNumberOfMessagesNotVisible1");
    }

    @Test
    void aDeadLetterTopicShowsAsARedrivePolicy() {
        join(TOPICS.create("dead", Map.of()));
        join(TOPICS.update(TOPIC, Map.of("DeadLetterTopic", "dead", "MaxReceiveCount", "3")));

        assertThat(Protocol.JSON
                        .call("GetQueueAttributes", "'AttributeNames':['All']")
                        .values("RedrivePolicy"))
                .containsExactly(
                        "{\"deadLetterTargetArn\":\"arn:aws:sqs:us-east-1:000000000000:dead\",\"maxReceiveCount\":3}");
    }

    @ParameterizedTest
    @EnumSource
    void twoEntriesAreTwoMessagesUnlessTheirIdsMakeARange(Protocol protocol) {
        push("1", "2", "3", "4", "5", "6", "7");
        List<String> handles = protocol.receive(7);

        protocol.deleteBatch("range-start", handles.get(0), "other", handles.get(2))
                .ok();
        assertThat(stored()).containsExactly("2", "4", "5", "6", "7");

        Response reply = protocol.deleteBatch("range-end", handles.get(5), "range-start", handles.get(3));
        assertThat(reply.values("Id")).containsExactly("range-end", "range-start");
        assertThat(reply.values("Code")).isEmpty();
        assertThat(stored()).containsExactly("2", "7");
    }

    @ParameterizedTest
    @EnumSource
    void aRangeThatIsBackwardsOrOfTwoReceivesDeletesNothing(Protocol protocol) {
        push("1", "2", "3");
        List<String> first = protocol.receive(2);
        String other = protocol.receive(1).get(0);

        for (List<String> ends : List.of(
                List.of(first.get(1), first.get(0)), List.of(first.get(0), other), List.of(first.get(0), "forged"))) {
            assertThat(protocol.deleteBatch("range-start", ends.get(0), "range-end", ends.get(1))
                            .ok()
                            .values("Code"))
                    .containsExactly("ReceiptHandleIsInvalid", "ReceiptHandleIsInvalid");
        }
        assertThat(stored()).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void aRangeSparesWhatAnotherConsumerNowHolds(Protocol protocol) {
        push("1", "2", "3");
        List<String> handles = protocol.receive(3);
        protocol.call("ChangeMessageVisibility", "'VisibilityTimeout':0,'ReceiptHandle':'" + handles.get(1) + "'")
                .ok();
        assertThat(protocol.receive(1)).hasSize(1);

        protocol.deleteBatch("range-start", handles.get(0), "range-end", handles.get(2))
                .ok();

        assertThat(stored()).containsExactly("2");
    }

    @Test
    void aBadEntryOfABatchFailsAlone() {
        push("1", "2", "3");
        List<String> handles = Protocol.JSON.receive(3);

        var deleted = SQS.deleteMessageBatch(call -> call.queueUrl(QUEUE)
                .entries(
                        DeleteMessageBatchRequestEntry.builder()
                                .id("good")
                                .receiptHandle(handles.get(0))
                                .build(),
                        DeleteMessageBatchRequestEntry.builder()
                                .id("bad")
                                .receiptHandle("x")
                                .build()));
        var changed = SQS.changeMessageVisibilityBatch(call -> call.queueUrl(QUEUE)
                .entries(
                        change("gone", handles.get(0), 0),
                        change("good", handles.get(1), 0),
                        change("long", handles.get(2), 43_201)));

        assertThat(deleted.successful()).map(entry -> entry.id()).containsExactly("good");
        assertThat(deleted.failed())
                .map(entry -> entry.id() + " " + entry.code() + " " + entry.senderFault())
                .containsExactly("bad ReceiptHandleIsInvalid true");
        assertThat(changed.successful()).map(entry -> entry.id()).containsExactly("good");
        assertThat(changed.failed())
                .map(entry -> entry.id() + " " + entry.code())
                .containsExactly("gone AWS.SimpleQueueService.MessageNotInflight", "long InvalidParameterValue");
        assertThat(Protocol.JSON
                        .call("ReceiveMessage", "'MaxNumberOfMessages':10")
                        .values("Body"))
                .containsExactly("2");
    }

    @ParameterizedTest
    @EnumSource
    void aHandleThatIsAlteredOrOfAnotherQueueDeletesNothing(Protocol protocol) {
        push("m");
        join(TOPICS.create("other", Map.of()));
        String handle = protocol.receive(1).get(0);
        String altered = handle.substring(0, 5) + (handle.charAt(5) == 'A' ? 'B' : 'A') + handle.substring(6);

        assertThat(protocol.call("DeleteMessage", "'ReceiptHandle':'" + altered + "'")
                        .error())
                .isEqualTo("400 ReceiptHandleIsInvalid");
        assertThat(protocol.call("DeleteMessage", "'QueueUrl':'other','ReceiptHandle':'" + handle + "'")
                        .error())
                .isEqualTo("400 ReceiptHandleIsInvalid");
        assertThat(stored()).containsExactly("m");
    }

    @Test
    void queuesAreListedByPrefixInPages() {
        Stream.of("job", "jobs-2", "other").forEach(name -> join(TOPICS.create(name, Map.of())));

        assertThat(SQS.listQueuesPaginator(call -> call.queueNamePrefix("job").maxResults(2)).stream())
                .map(page -> page.queueUrls())
                .containsExactly(List.of(ENDPOINT + "/000000000000/job", QUEUE), List.of(QUEUE + "-2"));
    }

    @Test
    void anOlderClientMayNameTheQueueInThePath() {
        push("a", "b");

        Request.form("sqs", "Action=PurgeQueue")
                .target("/000000000000/jobs")
                .send()
                .ok();

        assertThat(stored()).isEmpty();
    }

    private static software.amazon.awssdk.services.sqs.model.Message glance(String attribute) {
        return SQS.receiveMessage(call -> call.queueUrl(QUEUE)
                        .visibilityTimeout(0)
                        .waitTimeSeconds(20)
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL)
                        .messageAttributeNames(attribute))
                .messages()
                .get(0);
    }

    private static ChangeMessageVisibilityBatchRequestEntry change(String id, String handle, int seconds) {
        return ChangeMessageVisibilityBatchRequestEntry.builder()
                .id(id)
                .receiptHandle(handle)
                .visibilityTimeout(seconds)
                .build();
    }
}
