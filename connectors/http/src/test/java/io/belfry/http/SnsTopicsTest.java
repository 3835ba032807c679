package io.belfry.http;

import static io.belfry.http.AwsFixture.ARN;
import static io.belfry.http.AwsFixture.KEYS;
import static io.belfry.http.AwsFixture.QUEUE;
import static io.belfry.http.AwsFixture.ROUTES;
import static io.belfry.http.AwsFixture.SNS;
import static io.belfry.http.AwsFixture.SQS;
import static io.belfry.http.AwsFixture.TOPIC;
import static io.belfry.http.AwsFixture.TOPICS;
import static io.belfry.http.AwsFixture.meta;
import static io.belfry.http.AwsFixture.push;
import static io.belfry.http.AwsFixture.stored;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sns.model.NotFoundException;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;

@ExtendWith(AwsFixture.class)
class SnsTopicsTest {
    @Test
    void creatingAgainUpdatesAndKeepsTheMessages() {
        push("kept");

        assertThat(SNS.createTopic(call -> call.name(TOPIC).attributes(Map.of("OpaqueData", "<a&b>\r")))
                        .topicArn())
                .isEqualTo(ARN);
        SNS.setTopicAttributes(call ->
                call.topicArn(ARN).attributeName("MessageRetentionPeriod").attributeValue("60"));

        assertThat(SNS.getTopicAttributes(call -> call.topicArn(ARN)).attributes())
                .containsEntry("TopicArn", ARN)
                .containsEntry("OpaqueData", "<a&b>\r")
                .containsEntry("MessageRetentionPeriod", "60")
                .containsEntry("VisibilityTimeout", "600");
        assertThat(stored()).containsExactly("kept");
    }

    @Test
    void attributesMayBeNumberedWithGapsAndASpaceIsSpeltEitherWay() {
        Request.form(
                        "sns",
                        "Action=CreateTopic&Name=jobs&Attributes.entry.12.value=a+b%20c%2B&Attributes.entry.12.key=OpaqueData"
                                + "&Attributes.entry.3.key=VisibilityTimeout&Attributes.entry.3.value=5")
                .send()
                .ok();

        assertThat(meta().attributes()).containsEntry("OpaqueData", "a b c+").containsEntry("VisibilityTimeout", "5");
    }

    @Test
    void aPasswordIsNeverShown() {
        SNS.setTopicAttributes(
                call -> call.topicArn(ARN).attributeName("password").attributeValue("hunter2"));

        assertThat(Request.form("sns", "Action=GetTopicAttributes&TopicArn=" + ARN)
                        .send()
                        .ok()
                        .body())
                .doesNotContain("hunter2");
    }

    @Test
    void deletingTwiceIsNoErrorAndTakesTheQueue() {
        SNS.deleteTopic(call -> call.topicArn(ARN));
        SNS.deleteTopic(call -> call.topicArn(ARN));

        assertThat(SQS.listQueues().queueUrls()).isEmpty();
        assertThatExceptionOfType(NotFoundException.class)
                .isThrownBy(() -> SNS.getTopicAttributes(call -> call.topicArn(ARN)));
    }

    @Test
    void topicsComeInPagesOfAHundred() {
        IntStream.range(0, 101)
                .mapToObj(number -> TOPICS.create("t" + number, Map.of()))
                .toList()
                .forEach(StorageCluster::join);

        assertThat(SNS.listTopicsPaginator().stream())
                .map(page -> page.topics().size())
                .containsExactly(100, 2);
        assertThat(SNS.listTopicsPaginator().topics()).doesNotHaveDuplicates();
    }

    @Test
    void aBatchOfTenKeepsItsOrderAndGivesTheIdsThatConsumersSee() {
        List<String> bodies =
                IntStream.rangeClosed(1, 10).mapToObj(number -> "m" + number).toList();

        var published = SNS.publishBatch(call -> call.topicArn(ARN)
                .publishBatchRequestEntries(bodies.stream()
                        .map(body -> PublishBatchRequestEntry.builder()
                                .id(body)
                                .message(body)
                                .build())
                        .toList()));

        assertThat(SQS.receiveMessage(call -> call.queueUrl(QUEUE).maxNumberOfMessages(10))
                        .messages())
                .map(message -> message.body() + " " + message.messageId())
                .isEqualTo(published.successful().stream()
                        .map(entry -> entry.id() + " " + entry.messageId())
                        .toList());
        assertThat(published.successful()).map(entry -> entry.id()).isEqualTo(bodies);
    }

    @Test
    void aTopicThatRejectsAtItsQuotaSaysSo() {
        join(TOPICS.update(TOPIC, Map.of("QuotaBytes", "1024", "QuotaMode", "reject")));
        push("x".repeat(600));

        assertThat(Request.publish("y".repeat(600)).send().error()).isEqualTo("400 OverLimit");
    }

    @Test
    void withoutAMajorityOrWithoutTheServiceTheAnswerIsOneThatClientsRetry(@TempDir Path folder) {
        try (var pair = StorageCluster.up(folder, 2, Map.of("commit.deadline.millis", "1000"))) {
            eventually().ignoreExceptions().until(() -> join(pair.topics(1).create(TOPIC, Map.of())) != null);
            ROUTES.set(Optional.of(new AwsRoutes(pair.topics(1), pair.buckets(1), KEYS, AwsFixture.ACCOUNTS)));
            pair.stop(2);

            assertThat(Stream.of(
                                    Request.publish("m"),
                                    Protocol.JSON.request("PurgeQueue", ""),
                                    Request.s3("DELETE", "/b?notification", ""))
                            .parallel())
                    .map(request -> request.send().error())
                    .containsOnly("503 ServiceUnavailable");
        }
        ROUTES.set(Optional.empty());

        assertThat(Protocol.JSON.call("ListQueues", "").headers())
                .containsEntry("x-amzn-query-error", "ServiceUnavailable;Receiver");
    }
}
