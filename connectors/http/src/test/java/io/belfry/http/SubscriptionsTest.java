package io.belfry.http;

import static io.belfry.http.AwsFixture.ARN;
import static io.belfry.http.AwsFixture.SNS;
import static io.belfry.http.AwsFixture.SQS;
import static io.belfry.http.AwsFixture.TOPIC;
import static io.belfry.http.AwsFixture.TOPICS;
import static io.belfry.http.AwsFixture.push;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.sns.model.InvalidParameterException;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;
import software.amazon.awssdk.services.sns.model.Subscription;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;

@ExtendWith(AwsFixture.class)
class SubscriptionsTest {
    private static final String AUDIT = "arn:aws:sqs:us-east-1:000000000000:audit";

    @Test
    void aSubscriptionIsAQueueOfItsOwnUntilItEnds() {
        push("before");
        String arn = subscribe(Map.of("RawMessageDelivery", "true"));
        assertThat(subscribe(Map.of())).isEqualTo(arn);
        push("after");

        String url = SQS.getQueueUrl(call -> call.queueName("audit")).queueUrl();
        assertThat(SQS.listQueues().queueUrls()).containsExactly(url, AwsFixture.QUEUE);
        assertThat(SQS.getQueueAttributes(call -> call.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                        .attributes())
                .containsEntry(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES, "1")
                .containsEntry(QueueAttributeName.VISIBILITY_TIMEOUT, "600");
        assertThat(SNS.listSubscriptionsByTopic(call -> call.topicArn(ARN)).subscriptions())
                .map(Subscription::endpoint)
                .containsExactly(AUDIT, AUDIT.replace("audit", TOPIC));
        assertThat(receive("audit")).map(Message::body).containsExactly("after");
        assertThat(receive(TOPIC)).map(Message::body).containsExactly("before", "after");

        join(TOPICS.create("other", Map.of()));
        SNS.unsubscribe(call -> call.subscriptionArn(arn.replace(TOPIC, "other")));
        assertThat(receive("audit")).isEmpty();
        SNS.unsubscribe(call -> call.subscriptionArn(arn));
        SNS.unsubscribe(call -> call.subscriptionArn(arn));
        assertThatExceptionOfType(QueueDoesNotExistException.class).isThrownBy(() -> receive("audit"));
    }

    @Test
    void aFilterPolicyMatchesWholeValuesAndPrefixes() {
        subscribe(Map.of("FilterPolicy", "{\"site\":[\"a.\\\\E|b\",{\"prefix\":\"north-\"}]}"));

        for (String site : List.of("a.\\E|b", "a.\\E|bc", "ax\\E|b", "b", "north-1", "far-north-1")) {
            SNS.publish(call -> call.topicArn(ARN)
                    .message(site)
                    .messageAttributes(Map.of(
                            "site",
                            MessageAttributeValue.builder()
                                    .dataType("String")
                                    .stringValue(site)
                                    .build())));
        }

        assertThat(receive("audit")).map(Message::body).containsExactly("a.\\E|b", "north-1");
    }

    @Test
    void whatWouldMeanSomethingElseIsRefused() {
        for (Map<String, String> attributes : List.of(
                Map.of("RawMessageDelivery", "false"),
                Map.of("FilterPolicy", "{\"n\":[{\"numeric\":[\">\",1]}]}"),
                Map.of("FilterPolicy", "{"),
                Map.of("DeliveryPolicy", "{}"),
                Map.of("RedrivePolicy", "{\"maxReceiveCount\":1}"))) {
            assertThatExceptionOfType(InvalidParameterException.class)
                    .isThrownBy(() -> subscribe(attributes))
                    .withMessageContaining(attributes.keySet().iterator().next());
        }
        assertThatExceptionOfType(InvalidParameterException.class)
                .isThrownBy(() -> SNS.subscribe(
                        call -> call.topicArn(ARN).protocol("email").endpoint("ops@example.com")))
                .withMessageContaining("It has sqs");
        assertThat(SQS.listQueues().queueUrls()).hasSize(1);
    }

    @Test
    void aGroupGoesToOneReceiveAtATimeAndARepeatedPublishIsOneMessage() {
        String id = publish("a1", "a");
        assertThat(publish("a1", "a")).isEqualTo(id);
        Message first = receive(TOPIC).get(0);
        publish("a2", "a");
        publish("b1", "b");

        assertThat(first.attributes())
                .containsEntry(MessageSystemAttributeName.MESSAGE_GROUP_ID, "a")
                .containsEntry(MessageSystemAttributeName.MESSAGE_DEDUPLICATION_ID, "a1");
        assertThat(receive(TOPIC)).map(Message::body).containsExactly("b1");
        SQS.deleteMessage(call -> call.queueUrl(TOPIC).receiptHandle(first.receiptHandle()));
        assertThat(receive(TOPIC)).map(Message::body).containsExactly("a2");
    }

    @Test
    void aReceiveThatDoesNotWaitFindsAGroupFarBehindOneThatIsHeld() {
        publish("first", "stuck");
        receive(TOPIC);
        var batch =
                Collections.nCopies(1000, io.belfry.api.queue.Message.of("m").withKey("stuck"));
        IntStream.range(0, 40).mapToObj(n -> TOPICS.push(TOPIC, batch)).toList().forEach(stage -> join(stage));
        publish("last", "free");

        assertThat(receive(TOPIC)).map(Message::body).containsExactly("last");
    }

    private static String subscribe(Map<String, String> attributes) {
        return SNS.subscribe(call ->
                        call.topicArn(ARN).protocol("sqs").endpoint(AUDIT).attributes(attributes))
                .subscriptionArn();
    }

    private static String publish(String body, String group) {
        return SNS.publish(call ->
                        call.topicArn(ARN).message(body).messageGroupId(group).messageDeduplicationId(body))
                .messageId();
    }

    private static List<Message> receive(String queue) {
        return SQS.receiveMessage(call -> call.queueUrl(queue)
                        .maxNumberOfMessages(10)
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages();
    }
}
