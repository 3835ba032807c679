package io.belfry.http;

import static io.belfry.http.AwsFixture.ARN;
import static io.belfry.http.AwsFixture.BUCKETS;
import static io.belfry.http.AwsFixture.ENDPOINT;
import static io.belfry.http.AwsFixture.ROUTES;
import static io.belfry.http.AwsFixture.SECRET;
import static io.belfry.http.AwsFixture.TOPICS;
import static io.belfry.http.AwsFixture.push;
import static io.belfry.http.AwsFixture.stored;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.http.access.AccessKeys;
import io.belfry.http.actions.QueueActions;
import io.belfry.http.actions.TopicActions;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(AwsFixture.class)
class SignatureTest {
    private static final String WRONG = "403 SignatureDoesNotMatch";
    private static final String INCOMPLETE = "400 IncompleteSignature";

    @Test
    void onlyTheRightSecretOfAKnownKeyGetsIn() {
        Request.publish("in").send().ok();

        assertThat(Request.publish("out").key("all", SECRET + "!").send().error())
                .isEqualTo(WRONG);
        assertThat(Request.publish("out").key("stranger", SECRET).send().error())
                .isEqualTo("403 InvalidClientTokenId");
        assertThat(Request.publish("out")
                        .sign()
                        .edit("Authorization", signed -> null)
                        .send()
                        .error())
                .isEqualTo("403 MissingAuthenticationToken");
        assertThat(stored()).containsExactly("in");
    }

    @Test
    void withNoKeyNothingIsLetIn() {
        ROUTES.set(Optional.of(new AwsRoutes(TOPICS, BUCKETS, AccessKeys.parse(Map.of()), AwsFixture.ACCOUNTS)));

        assertThat(Request.publish("out").send().message()).contains("no access key", "io.belfry.http.cfg");
        assertThat(Protocol.JSON.call("ListQueues", "").error()).isEqualTo("403 InvalidClientTokenId");
        assertThat(Request.s3("GET", "/b?notification", "").send().error()).isEqualTo("403 InvalidAccessKeyId");
    }

    @Test
    void whatChangesAfterSigningIsNoticed() {
        push("kept");
        String other = "Action=Publish&TopicArn=" + ARN + "&Message=other";

        assertThat(Stream.of(
                        Request.publish("m").sign().body(other),
                        Request.publish("m").sign().body(other).edit("x-amz-content-sha256", hash -> null),
                        Request.publish("m").sign().header("x-amz-content-sha256", "UNSIGNED-PAYLOAD"),
                        Request.publish("m").sign().header("Host", "localhost:" + ENDPOINT.getPort()),
                        Request.publish("m").sign().header("Content-Type", "text/plain"),
                        Request.publish("m").sign().target("/?more=1"),
                        Request.publish("m").service("s3"),
                        Protocol.JSON
                                .request("GetQueueAttributes", "")
                                .sign()
                                .header("X-Amz-Target", "AmazonSQS.PurgeQueue"),
                        Request.s3("DELETE", "/a?notification", "").sign().target("/b?notification")))
                .map(request -> request.send().error())
                .containsOnly(WRONG);
        assertThat(stored()).containsExactly("kept");
    }

    @Test
    void aBodyThatTheSignatureLeavesOutIsRefusedWithoutTls() {
        assertThat(Request.publish("m")
                        .sign()
                        .header("x-amz-content-sha256", "UNSIGNED-PAYLOAD")
                        .send()
                        .message())
                .contains("Without TLS");
    }

    @Test
    void theHostAndTheActionMustBeSigned() {
        assertThat(Request.publish("m")
                        .sign()
                        .edit("Authorization", header -> header.replace("host;", ""))
                        .send()
                        .message())
                .contains("must include host");
        assertThat(Request.form("sqs", "{\"QueueUrl\":\"jobs\"}")
                        .sign()
                        .header("X-Amz-Target", "AmazonSQS.PurgeQueue")
                        .send()
                        .message())
                .contains("must include x-amz-target");
    }

    @ParameterizedTest
    @ValueSource(ints = {-16, 16, -100_000})
    void aClockMayBeWrongByAQuarterOfAnHourAtMost(int minutes) {
        Duration error = Duration.ofMinutes(minutes);

        Request.publish("in")
                .clockError(Duration.ofMinutes(Integer.signum(minutes) * 13L))
                .send()
                .ok();

        assertThat(Request.publish("out").clockError(error).send().error()).isEqualTo("403 RequestExpired");
        assertThat(Request.s3("GET", "/b?notification", "")
                        .clockError(error)
                        .send()
                        .error())
                .isEqualTo("403 RequestTimeTooSkewed");
        assertThat(stored()).containsExactly("in");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Authorization | ^.*            | Basic YTpi
            Authorization | , Signature=.* | ''
            Authorization | .$             | z
            Authorization | /aws4_request  | ''
            Authorization | host;          | host;host;
            X-Amz-Date    | ^.*            | yesterday
            X-Amz-Date    | T..            | T25
            """)
    void aSignatureOfTheWrongFormIsRefused(String header, String pattern, String replacement) {
        assertThat(Request.publish("m")
                        .sign()
                        .edit(header, value -> value.replaceFirst(pattern, replacement))
                        .send()
                        .error())
                .isEqualTo(INCOMPLETE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"; charset=utf-8", "; charset=UTF-8", ";charset=utf-8", ";charset=UTF-8", ";   charset=utf-8", ""
            })
    void aContentTypeIsSignedAsItWasSent(String charset) {
        Request.publish("in")
                .header("Content-Type", "application/x-www-form-urlencoded" + charset)
                .target("/?b=%7E+x&a=%2A")
                .send()
                .ok();

        assertThat(stored()).containsExactly("in");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            sqs, ReceiveMessage, consume
            sqs, DeleteMessage, consume
            sqs, DeleteMessageBatch, consume
            sqs, ChangeMessageVisibility, consume
            sqs, ChangeMessageVisibilityBatch, consume
            sqs, GetQueueAttributes, consume publish administer
            sqs, GetQueueUrl, consume publish administer
            sqs, ListQueues, consume publish administer
            sqs, PurgeQueue, administer
            sqs, SendMessage, publish
            sqs, SendMessageBatch, publish
            sqs, CreateQueue, administer
            sqs, SetQueueAttributes, administer
            sqs, DeleteQueue, administer
            sqs, TagQueue, administer
            sqs, UntagQueue, administer
            sqs, ListQueueTags, consume publish administer
            sns, TagResource, administer
            sns, UntagResource, administer
            sns, ListTagsForResource, consume publish administer
            sns, Publish, publish
            sns, PublishBatch, publish
            sns, ListTopics, consume publish administer
            sns, CreateTopic, administer
            sns, GetTopicAttributes, administer
            sns, SetTopicAttributes, administer
            sns, DeleteTopic, administer
            sns, Subscribe, administer
            sns, Unsubscribe, administer
            sns, ListSubscriptionsByTopic, administer
            s3, PUT, administer
            s3, GET, administer
            s3, DELETE, administer
            """)
    void eachActionNeedsItsRight(String service, String action, String rights) {
        Supplier<Request> request = () -> service.equals("s3")
                ? Request.s3(action, "/b?notification", "")
                : Request.form(service, "Action=" + action);

        assertThat(Stream.of("consume", "publish", "administer")
                        .filter(key -> request.get().key(key, SECRET).send().status() != 403))
                .containsExactly(rights.split(" ", -1));
    }

    @Test
    void noActionIsMissingFromThatList() throws ReflectiveOperationException {
        String listed = getClass()
                .getDeclaredMethod("eachActionNeedsItsRight", String.class, String.class, String.class)
                .getAnnotation(CsvSource.class)
                .textBlock();

        for (Object family : List.of(new QueueActions(null), new TopicActions(null))) {
            Field table = family.getClass().getDeclaredField("actions");
            table.setAccessible(true);
            assertThat(((Map<?, ?>) table.get(family)).keySet())
                    .isNotEmpty()
                    .allSatisfy(action -> assertThat(listed).contains(", " + action + ","));
        }
    }
}
