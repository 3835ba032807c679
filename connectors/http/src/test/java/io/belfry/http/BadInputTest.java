package io.belfry.http;

import static io.belfry.http.AwsFixture.ARN;
import static io.belfry.http.AwsFixture.SNS;
import static io.belfry.http.AwsFixture.TOPICS;
import static io.belfry.http.AwsFixture.meta;
import static io.belfry.http.AwsFixture.push;
import static io.belfry.http.AwsFixture.stored;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;

@ExtendWith(AwsFixture.class)
class BadInputTest {
    @BeforeEach
    void fill() {
        push("untouched");
    }

    @AfterEach
    void nothingHasChanged() {
        assertThat(join(TOPICS.topics())).hasSize(1);
        assertThat(stored()).containsExactly("untouched");
        assertThat(meta().leased()).isZero();
        assertThat(meta().visibilityTimeout()).hasSeconds(600);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ReceiveMessage               | 'MaxNumberOfMessages':0           | InvalidParameterValue | from 1 to 10
            ReceiveMessage               | 'MaxNumberOfMessages':11          | InvalidParameterValue | from 1 to 10
            ReceiveMessage               | 'MaxNumberOfMessages':1.5         | InvalidParameterValue | whole number
            ReceiveMessage               | 'MaxNumberOfMessages':4294967297  | InvalidParameterValue | from 1 to 10
            ReceiveMessage               | 'MaxNumberOfMessages':'many'      | InvalidParameterValue | MaxNumberOfMessages
            ReceiveMessage               | 'WaitTimeSeconds':21              | InvalidParameterValue | from 0 to 20
            ReceiveMessage               | 'WaitTimeSeconds':-1              | InvalidParameterValue | from 0 to 20
            ReceiveMessage               | 'VisibilityTimeout':43201         | InvalidParameterValue | from 0 to 43200
            ReceiveMessage               | 'QueueUrl':null                   | MissingParameter      | QueueUrl
            ReceiveMessage               | 'QueueUrl':'absent'               | ~NonExistentQueue     | absent
            ReceiveMessage               | 'QueueUrl':'<b>&\\u0000\\uffff'   | ~NonExistentQueue     | <b>&
            DeleteMessage                | 'ReceiptHandle':'forged'          | ReceiptHandleIsInvalid |
            DeleteMessage                | 'ReceiptHandle':null              | MissingParameter      | ReceiptHandle
            ChangeMessageVisibility      | 'ReceiptHandle':'x'               | MissingParameter      | VisibilityTimeout
            ChangeMessageVisibility      | 'ReceiptHandle':'x','VisibilityTimeout':-1 | InvalidParameterValue | 43200
            ChangeMessageVisibility      | 'ReceiptHandle':'x','VisibilityTimeout':1  | ReceiptHandleIsInvalid |
            DeleteMessageBatch           | 'Entries':[]                      | ~EmptyBatchRequest    | no entry
            ChangeMessageVisibilityBatch | 'Entries':null                    | ~EmptyBatchRequest    | no entry
            DeleteMessageBatch           | 'Entries':[{'Id':'a'},{'Id':'a'}] | ~BatchEntryIdsNotDistinct | "a"
            DeleteMessageBatch           | 'Entries':[{'Id':'a b'}]          | ~InvalidBatchEntryId  | "a b"
            DeleteMessageBatch           | 'Entries':[{'Id':'é'}]            | ~InvalidBatchEntryId  | "é"
            DeleteMessageBatch           | 'Entries':[{'ReceiptHandle':'x'}] | ~InvalidBatchEntryId  | 1 to 80
            DeleteMessageBatch           | 'Entries':[{'Id':'a'}]            | MissingParameter      | ReceiptHandle
            DeleteMessageBatch           | 'QueueUrl':'absent','Entries':[{'Id':'a','ReceiptHandle':'x'}] | ~NonExistentQueue | absent
            GetQueueAttributes           | 'AttributeNames':['Colour']       | InvalidAttributeName  | Colour
            ListQueues                   | 'MaxResults':1001                 | InvalidParameterValue | 1000
            ListQueues                   | 'NextToken':'made-up'             | InvalidParameterValue | NextToken
            CreateQueue                  | 'QueueName':'a.b'                 | InvalidParameterValue | 1 to 80
            DeleteQueue                  | 'QueueUrl':'absent'               | ~NonExistentQueue     | absent
            SendMessage                  | 'MessageBody':''                  | MissingParameter      | MessageBody
            SendMessage                  | 'MessageBody':'m','DelaySeconds':901 | InvalidParameterValue | 900
            Dance                        | 'Steps':3                         | InvalidAction         | Dance
            Publish                      | 'Message':'m'                     | InvalidAction         | Publish
            """)
    void sqsRefusesInBothProtocols(String action, String members, String code, String words) {
        for (Protocol protocol : Protocol.values()) {
            Response reply = protocol.call(action, members);

            assertThat(reply.error()).isEqualTo("400 " + code.replace("~", "AWS.SimpleQueueService."));
            assertThat(reply.message()).contains(words == null ? "" : words).isNotBlank();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBatchOfElevenIsRefused(Protocol protocol) {
        String entries = IntStream.range(0, 11)
                .mapToObj(id -> "{'Id':'" + id + "','ReceiptHandle':'x'}")
                .collect(Collectors.joining(","));

        assertThat(protocol.call("DeleteMessageBatch", "'Entries':[" + entries + "]")
                        .error())
                .isEqualTo("400 AWS.SimpleQueueService.TooManyEntriesInBatchRequest");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{",
                "[]",
                "null",
                "{\"QueueUrl\":7}",
                "{\"QueueUrl\":\"jobs\",\"QueueUrl\":\"jobs\"}",
                "{\"QueueUrl\":\"jobs\",\"AttributeNames\":\"All\"}",
                "{\"QueueUrl\":\"jobs\",\"AttributeNames\":[null]}",
                "{\"QueueUrl\":\"jobs\",\"WaitTimeSeconds\":1e999999999}"
            })
    void jsonOfTheWrongShapeIsRefused(String json) {
        assertThat(Request.json("ReceiveMessage", json).send().error()).isEqualTo("400 InvalidParameterValue");
    }

    @Test
    void jsonThatIsDeepOrHasTooManyValuesIsRefused() {
        assertThat(Request.json("PurgeQueue", "[".repeat(60_000)).send().message())
                .contains("nested deeper");
        assertThat(Request.json("PurgeQueue", "[" + "{\"a\":1},".repeat(100_000) + "{}]")
                        .send()
                        .message())
                .contains("more values");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Version=1                                                          | 400 MissingAction
            Action=ConfirmSubscription                                         | 400 InvalidAction
            Action=ReceiveMessage&QueueUrl=jobs                                | 400 InvalidAction
            Action=Publish&@                                                   | 400 InvalidParameter
            Action=Publish&@&Message=                                          | 400 InvalidParameter
            Action=Publish&@&Message=%00                                       | 400 InvalidParameter
            Action=Publish&@&Message=%EF%BF%BF                                 | 400 InvalidParameter
            Action=Publish&@&Message=%FF                                       | 400 MalformedQueryString
            Action=Publish&@&Message=%ED%A0%80                                 | 400 MalformedQueryString
            Action=Publish&@&Message=100%                                      | 400 MalformedQueryString
            Action=Publish&@&Message=%4                                        | 400 MalformedQueryString
            Action=Publish&@&Message=%zz                                       | 400 MalformedQueryString
            Action=Publish&@&Message=a&Message=b                               | 400 MalformedQueryString
            Action=Publish&TopicArn=a:jobs&Message=m                            | 400 InvalidParameter
            Action=Publish&@-absent&Message=m                                  | 404 NotFound
            Action=Publish&@&Message=m&^Name=a&^Value.DataType=String          | 400 InvalidParameter
            Action=Publish&@&Message=m&^Name=a&^Value.DataType=Colour&^Value.StringValue=x  | 400 InvalidParameter
            Action=Publish&@&Message=m&^Name=a&^Value.DataType=Binary&^Value.BinaryValue=*  | 400 InvalidParameter
            Action=Publish&@&Message=m&^Name=a+b&^Value.DataType=String&^Value.StringValue=x | 400 InvalidParameter
            Action=PublishBatch&@                                              | 400 EmptyBatchRequest
            Action=PublishBatch&@&~1.Id=a&~1.Message=m&~2.Id=a&~2.Message=m    | 400 BatchEntryIdsNotDistinct
            Action=PublishBatch&@&~1.Id=a.b&~1.Message=m                       | 400 InvalidBatchEntryId
            Action=PublishBatch&@&~1.Id=a&~1.Message=m&~2.Id=b&~2.Message=%01  | 400 InvalidParameter
            Action=PublishBatch&@&~1.Id=a&~1.Message=m&~x.Id=b&~x.Message=m    | 400 MalformedQueryString
            Action=PublishBatch&@&~1.Id=a&~1.Message=m&~01.Id=b&~01.Message=m  | 400 MalformedQueryString
            Action=CreateTopic                                                 | 400 InvalidParameter
            Action=CreateTopic&Name=../up                                      | 400 InvalidParameter
            Action=CreateTopic&Name=new&Attributes.entry.1.key=VisibilityTimeout&Attributes.entry.1.value=43201 | 400 InvalidParameter
            Action=SetTopicAttributes&@&AttributeName=VisibilityTimeout&AttributeValue=soon | 400 InvalidParameter
            Action=SetTopicAttributes&@-absent&AttributeName=VisibilityTimeout&AttributeValue=1 | 404 NotFound
            Action=GetTopicAttributes&@-absent                                 | 404 NotFound
            Action=ListTopics&NextToken=made-up                                | 400 InvalidParameter
            """)
    void snsRefuses(String form, String error) {
        String spelt = form.replace("@", "TopicArn=" + ARN)
                .replace("^", "MessageAttributes.entry.1.")
                .replace("~", "PublishBatchRequestEntries.member.");

        assertThat(Request.form("sns", spelt).send().error()).isEqualTo(error);
    }

    @Test
    void aFormOfEndlessParametersIsRefused() {
        String form = IntStream.range(0, 100_000).mapToObj(i -> "p" + i).collect(Collectors.joining("&"));

        assertThat(Request.form("sns", "Action=ListTopics&" + form).send().message())
                .contains("more than 1000");
    }

    @Test
    void aMessageOrABatchOverTheLimitIsRefused() {
        var entries = IntStream.range(0, 4)
                .mapToObj(id -> PublishBatchRequestEntry.builder()
                        .id("id" + id)
                        .message("x".repeat(1_000_000))
                        .build())
                .toList();

        assertThat(Request.publish("x".repeat((1 << 20) + 1)).send().error()).isEqualTo("400 InvalidParameter");
        assertThatExceptionOfType(AwsServiceException.class)
                .isThrownBy(() -> SNS.publishBatch(call -> call.topicArn(ARN).publishBatchRequestEntries(entries)))
                .satisfies(e -> assertThat(e.awsErrorDetails().errorCode()).isEqualTo("BatchRequestTooLong"));
    }

    @Test
    void anOversizedBodyIsRefusedWhetherOrNotItIsSentOrAnnounced() throws IOException {
        String huge = "x".repeat(13 << 20);
        String chunked = Integer.toHexString(huge.length()) + "\r\n" + huge + "\r\n0\r\n\r\n";

        assertThat(Request.form("sqs", huge).send().error()).isEqualTo("400 InvalidParameterValue");
        assertThat(Request.form("sqs", huge)
                        .sign()
                        .header("Transfer-Encoding", "chunked")
                        .body(chunked)
                        .send()
                        .message())
                .contains("bytes at most");
        for (Request request :
                List.of(Request.form("sqs", "A"), Request.form("sqs", "").header("Expect", "100-continue"))) {
            try (Socket silent =
                    request.sign().header("Content-Length", "9999999999").begin()) {
                assertThat(Response.from(silent).error()).isEqualTo("400 InvalidParameterValue");
            }
        }
    }

    @Test
    void aBodyThatIsCutShortIsNotCarriedOut() throws IOException {
        try (Socket socket = Request.publish("x".repeat(100_000)).begin(50_000)) {
            socket.shutdownOutput();

            assertThat(Response.from(socket).status()).isBetween(400, 499);
        }
    }

    @Test
    void aPathThatIsNotBelfrysIsNotFound() {
        assertThat(Request.s3("GET", "/favicon.ico", "")
                        .sign()
                        .edit("Authorization", signed -> null)
                        .send()
                        .status())
                .isEqualTo(404);
        assertThat(Request.s3("GET", "/", "").send().error()).isEqualTo("501 NotImplemented");
    }
}
