package io.belfry.http;

import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.queue.Message;
import io.belfry.http.wire.Dialect;
import io.belfry.inputs.SharedMember;
import io.belfry.inputs.Texts;
import io.belfry.model.internal.Json;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;

/** SQS and SNS calls. The first line is {@code sns}, {@code sqs}, or an action of the JSON protocol; the body follows. */
public final class CallTarget implements io.belfry.inputs.FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        Calls.prepare();
        join(SharedMember.TOPICS.push("jobs", Message.of("one")));
        String handle = join(SharedMember.TOPICS.list("jobs", 1)).get(0).marker();
        String topic = "&TopicArn=" + URLEncoder.encode(Calls.ARN, UTF_8);
        String attribute = "&MessageAttributes.entry.1.";
        String entry = "&PublishBatchRequestEntries.member.1.";
        String range = "&DeleteMessageBatchRequestEntry.";
        return Texts.seeds(
                "sns\nAction=Publish" + topic + "&Message=%3Cb%C3%A5%0D" + attribute + "Name=a.b" + attribute
                        + "Value.DataType=Binary" + attribute + "Value.BinaryValue=AAE%3D",
                "sns\nAction=PublishBatch" + topic + entry + "Id=a" + entry + "Message=m",
                "sns\n"
                        + "Action=CreateTopic&Name=other&Attributes.entry.1.key=DeadLetterTopic&Attributes.entry.1.value=jobs",
                "sns\nAction=SetTopicAttributes" + topic + "&AttributeName=OpaqueData&AttributeValue=x",
                "sns\nAction=GetTopicAttributes" + topic,
                "sns\nAction=ListTopics&NextToken=after%3Aa",
                "sqs\n"
                        + "Action=ReceiveMessage&QueueUrl=jobs&MaxNumberOfMessages=2&AttributeName.1=All&MessageAttributeName.1=a.*",
                "sqs\nAction=DeleteMessageBatch&QueueUrl=jobs" + range + "1.Id=range-start" + range + "1.ReceiptHandle="
                        + handle + range + "2.Id=range-end" + range + "2.ReceiptHandle=" + handle,
                "sqs\nAction=ListQueues&QueueNamePrefix=j&MaxResults=1",
                "GetQueueAttributes\n" + Json.write(Map.of("QueueUrl", "jobs", "AttributeNames", List.of("All"))),
                "ChangeMessageVisibilityBatch\n"
                        + Json.write(Map.of(
                                "QueueUrl",
                                "jobs",
                                "Entries",
                                List.of(Map.of("Id", "a", "ReceiptHandle", handle, "VisibilityTimeout", 5)))));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        String[] parts = new String(input, ISO_8859_1).split("\n", 2);
        Dialect dialect = switch (parts[0]) {
            case "sns" -> Dialect.SNS;
            case "sqs" -> Dialect.SQS_QUERY;
            default -> Dialect.SQS_JSON;
        };
        Calls.Reply reply = Calls.post(dialect, parts[0], parts[parts.length - 1].getBytes(ISO_8859_1));
        assertTrue(reply.status() < 500, reply::body);
        if (reply.body().contains("<DeleteTopicResponse")) {
            Calls.prepare();
        }
        return reply.status() == 200;
    }

    @Override
    public long allowance(int bytes) {
        return (4 << 20) + 2048L * bytes;
    }
}
