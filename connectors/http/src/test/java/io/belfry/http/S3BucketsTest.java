package io.belfry.http;

import static io.belfry.http.AwsFixture.ARN;
import static io.belfry.http.AwsFixture.BUCKETS;
import static io.belfry.http.AwsFixture.CLUSTER;
import static io.belfry.http.AwsFixture.S3;
import static io.belfry.http.AwsFixture.TOPIC;
import static io.belfry.http.AwsFixture.stored;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.queue.BucketBinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.Event;
import software.amazon.awssdk.services.s3.model.FilterRule;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;
import software.amazon.awssdk.services.s3.model.TopicConfiguration;

@ExtendWith(AwsFixture.class)
class S3BucketsTest {
    private static final String TARGET = "/ports?notification";
    private static final String TOPIC_ELEMENT = "<Topic>" + ARN + "</Topic>";

    @BeforeEach
    void makeTheBucket() {
        join(BUCKETS.forget("ports"));
        put("first", Map.of());
    }

    @Test
    void theSdkSetsNotificationsAndReadsThemBack() {
        var configuration = TopicConfiguration.builder()
                .id("a <b> & é")
                .topicArn(ARN)
                .eventsWithStrings("s3:ObjectCreated:*", "s3:ObjectRemoved:Delete")
                .filter(filter -> filter.key(key -> key.filterRules(
                        FilterRule.builder().name("prefix").value(" ge-").build(),
                        FilterRule.builder().name("suffix").value("/0").build())))
                .build();

        S3.putBucketNotificationConfiguration(
                call -> call.bucket("ports").notificationConfiguration(all -> all.topicConfigurations(configuration)));
        assertThat(S3.getBucketNotificationConfiguration(call -> call.bucket("ports"))
                        .topicConfigurations())
                .containsExactly(configuration);

        S3.putBucketNotificationConfiguration(call -> call.bucket("ports").notificationConfiguration(none -> {}));
        assertThat(S3.getBucketNotificationConfiguration(call -> call.bucket("ports"))
                        .topicConfigurations())
                .isEmpty();
    }

    @Test
    void aQueueTargetReadsBackAsOneAndGetsItsRecords() {
        var queue = QueueConfiguration.builder()
                .id("to-queue")
                .queueArn("arn:aws:sqs:us-east-1:000000000000:" + TOPIC)
                .eventsWithStrings("s3:ObjectCreated:*")
                .build();
        var topic = TopicConfiguration.builder()
                .id("to-topic")
                .topicArn(ARN)
                .eventsWithStrings("s3:ObjectRemoved:*")
                .build();

        S3.putBucketNotificationConfiguration(call -> call.bucket("ports")
                .notificationConfiguration(all -> all.queueConfigurations(queue).topicConfigurations(topic)));
        put("queued", Map.of());

        var read = S3.getBucketNotificationConfiguration(call -> call.bucket("ports"));
        assertThat(read.queueConfigurations()).containsExactly(queue);
        assertThat(read.topicConfigurations()).containsExactly(topic);
        assertThat(stored()).singleElement().asString().contains("to-queue");
    }

    @Test
    void everyEventOfTheSdkIsTakenAndOnlyThoseThatHappenMatch() {
        List<String> impossible = Event.knownValues().stream()
                .map(Event::toString)
                .filter(name -> !name.matches("s3:Object(Created|Removed):(\\*|Put|Delete)"))
                .toList();
        var never = TopicConfiguration.builder()
                .id("never")
                .topicArn(ARN)
                .eventsWithStrings(impossible)
                .build();
        var some = TopicConfiguration.builder()
                .id("some")
                .topicArn(ARN)
                .eventsWithStrings(
                        "s3:ObjectLifecycle:Expiration:Current", "s3:ObjectAccessed:*", "s3:ObjectCreated:Put")
                .build();

        S3.putBucketNotificationConfiguration(
                call -> call.bucket("ports").notificationConfiguration(all -> all.topicConfigurations(never, some)));
        put("made", Map.of());

        assertThat(stored()).singleElement().asString().contains("\"configurationId\":\"some\"");
    }

    @Test
    void attributeAndTagFiltersReadBackAndExclude() {
        String filter =
                "<Filter><S3Key>" + rule("regex", "p[0-9]") + "</S3Key><S3Metadata>" + rule("x-amz-meta-state", "down")
                        + "</S3Metadata><S3Tags>" + rule("site", "süd") + "</S3Tags></Filter>";

        Request.s3("PUT", TARGET, document("<Id>down</Id>" + TOPIC_ELEMENT + filter))
                .send()
                .ok();
        put("p1", Map.of("state", "up", "tags", Map.of("site", "süd")));
        put("p2", Map.of("state", "down", "tags", Map.of("site", "nord")));
        put("p33", Map.of("state", "down", "tags", Map.of("site", "süd")));
        put("p4", Map.of("state", "down", "tags", Map.of("site", "süd")));

        assertThat(Request.s3("GET", TARGET, "").send().ok().body()).contains(filter);
        assertThat(stored()).singleElement().asString().contains("\"key\":\"p4\"");
    }

    @Test
    void deleteTakesOneNotificationOrAll() {
        join(BUCKETS.name("net:ports", LogicalDatastoreType.OPERATIONAL, DataPath.of("net", "ports")));
        join(BUCKETS.setBindings(
                "net:ports",
                Stream.of("a b", "c", "d")
                        .map(id -> BucketBinding.builder(id, TOPIC).build())
                        .toList()));
        String target = "/net%3Aports?notification";

        assertThat(Request.s3("GET", target + "=c", "").send().values("Id")).containsExactly("c");
        assertThat(Request.s3("DELETE", target + "=a%20b", "").send().status()).isEqualTo(204);
        assertThat(Request.s3("GET", target + "=a%20b", "").send().error()).isEqualTo("404 NoSuchKey");
        assertThat(Request.s3("GET", "/net:ports/?notification=", "").send().values("Id"))
                .containsExactly("c", "d");

        Request.s3("DELETE", target, "").send().ok();
        assertThat(join(BUCKETS.bucket("net:ports")).bindings()).isEmpty();
    }

    @Test
    void aNotificationWithoutAnIdGetsOne() {
        Request.s3("PUT", TARGET, document(TOPIC_ELEMENT)).send().ok();

        assertThat(Request.s3("GET", TARGET, "").send().values("Id"))
                .singleElement()
                .asString()
                .isNotBlank();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PUT", "GET", "DELETE"})
    void anUnknownBucketIsNotFound(String method) {
        assertThat(Request.s3(method, "/absent?notification", method.equals("PUT") ? document(TOPIC_ELEMENT) : "")
                        .send()
                        .error())
                .isEqualTo("404 NoSuchBucket");
    }

    @Test
    void aDocumentThatIsMalformedChangesNothing(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("private"), "not for clients");

        assertRefused(
                "400 MalformedXML",
                "",
                "not XML",
                "<NotificationConfiguration>",
                "<Other/>",
                "<NotificationConfiguration/><NotificationConfiguration/>",
                "<!DOCTYPE a [<!ENTITY e SYSTEM '" + file.toUri() + "'>]>" + document("<Id>&e;</Id>" + TOPIC_ELEMENT),
                "<!DOCTYPE a [<!ENTITY e 'ha'><!ENTITY f '&e;&e;'>]>" + document("<Id>&f;</Id>" + TOPIC_ELEMENT),
                document("<Id>&e;</Id>" + TOPIC_ELEMENT),
                document("<Filter>".repeat(100_000) + "</Filter>".repeat(100_000)),
                document("<Event/>".repeat(100_000) + TOPIC_ELEMENT),
                document("<Id>a</Id>"),
                document("<Id><b/></Id>" + TOPIC_ELEMENT),
                document(TOPIC_ELEMENT + TOPIC_ELEMENT),
                document(TOPIC_ELEMENT + "<Filter><S3Tag>" + rule("a", "b") + "</S3Tag></Filter>"),
                document(TOPIC_ELEMENT + "<Filter>prefix</Filter>"),
                keyFilter("<FilterRule><Name>prefix</Name></FilterRule>"));
    }

    @Test
    void aDocumentThatAsksForTheImpossibleChangesNothing() {
        String twice = "<TopicConfiguration><Id>a</Id>" + TOPIC_ELEMENT + "</TopicConfiguration>";

        assertRefused(
                "400 InvalidArgument",
                document("<Topic>" + ARN + "-absent</Topic>"),
                document("<Topic>arn:aws:lambda:us-east-1:0:jobs</Topic>"),
                document(TOPIC_ELEMENT + "<Event>s3:ObjectCreated:Putt</Event>"),
                document(TOPIC_ELEMENT + "<Event>s3:ObjectDanced:*</Event>"),
                keyFilter(rule("middle", "x")),
                keyFilter(rule("prefix", "x") + rule("Prefix", "y")),
                keyFilter(rule("regex", "(")),
                "<NotificationConfiguration>" + twice + twice + "</NotificationConfiguration>",
                "<NotificationConfiguration><CloudFunctionConfiguration/></NotificationConfiguration>");
    }

    private static void assertRefused(String error, String... documents) {
        List<BucketBinding> before =
                List.of(BucketBinding.builder("before", TOPIC).build());
        join(BUCKETS.setBindings("ports", before));

        assertThat(documents)
                .allSatisfy(
                        xml -> assertThat(Request.s3("PUT", TARGET, xml).send().error())
                                .isEqualTo(error));
        assertThat(join(BUCKETS.bucket("ports")).bindings()).isEqualTo(before);
    }

    private static String document(String configuration) {
        return "<NotificationConfiguration><TopicConfiguration>" + configuration
                + "</TopicConfiguration></NotificationConfiguration>";
    }

    private static String keyFilter(String rules) {
        return document(TOPIC_ELEMENT + "<Filter><S3Key>" + rules + "</S3Key></Filter>");
    }

    private static String rule(String name, String value) {
        return "<FilterRule><Name>" + name + "</Name><Value>" + value + "</Value></FilterRule>";
    }

    private static void put(String key, Map<String, ?> object) {
        join(CLUSTER.data(1)
                .newTransaction()
                .put(LogicalDatastoreType.CONFIGURATION, DataPath.of("ports", key), object)
                .commit());
    }
}
