package io.belfry.pusher.http;

import static io.belfry.testkit.internal.contract.ServerPorts.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.push.Pushing;
import io.belfry.pusher.http.Webhook.Post;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloudEventsTest {
    @RegisterExtension
    final Pushing pushing = new Pushing(new HttpPusher());

    @AutoClose
    private final Webhook hook = new Webhook(freePort(), null);

    @Test
    void anS3RecordGivesItsEventBucketAndKeyWhichStaysText() {
        Post post = post("""
                {"Records":[{"eventSource":"belfry:s3","awsRegion":"us-east-1","eventName":"ObjectCreated:Put",
                 "eventTime":"2026-01-02T03:04:05.678Z",
                 "s3":{"bucket":{"name":"switches"},"object":{"key":"caf%C3%A9+1%0D%0AInjected%3A+yes"}}}]}""");

        assertThat(post.header("ce-type")).isEqualTo("com.amazonaws.ObjectCreated:Put");
        assertThat(post.header("ce-source")).isEqualTo("belfry:s3.us-east-1.switches");
        assertThat(post.header("ce-subject")).isEqualTo("caf%C3%A9%201%0D%0AInjected:%20yes");
        assertThat(post.header("ce-time")).isEqualTo("2026-01-02T03:04:05.678Z");
        assertThat(post.header("ce-id")).isEqualTo(post.header("Belfry-Id"));
        assertThat(post.header("Content-Type")).isEqualTo("application/json");
        assertThat(post.header("Injected")).isNull();
    }

    @Test
    void aNotificationGivesItsTypeIdAndTimeAsWritten() {
        Post post = post("""
                {"id":"e-1","event_type":"net:link-down","metadata":{"timestamp":"2016-12-31T23:59:60.5+00:00"},"payload":{}}""");

        assertThat(post.header("ce-type")).isEqualTo("net:link-down");
        assertThat(post.header("ce-id")).isEqualTo("e-1");
        assertThat(post.header("ce-time")).isEqualTo("2016-12-31T23:59:60.5+00:00");
        assertThat(post.header("ce-source")).isEqualTo("/belfry/topics/" + post.header("Belfry-Topic"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hello", "{\"Records\":[7]}", "{\"event_type\":7,\"payload\":{}}", "[1]", "{broken"})
    void anyOtherTextIsAMessageOfItsTopic(String body) {
        Post post = post(body);

        assertThat(post.header("ce-type")).isEqualTo("io.belfry.message");
        assertThat(post.header("ce-id")).isEqualTo(post.header("Belfry-Id"));
        assertThat(Instant.parse(post.header("ce-time"))).isAfter(Instant.EPOCH);
        assertThat(post.header("ce-subject")).isNull();
    }

    private Post post(String body) {
        String topic = pushing.create(hook.url(), "cloudevents=true");
        pushing.push(topic, body);
        pushing.awaitConfirmed(topic, 1);
        Post post = hook.posts().get(0);
        assertThat(post.header("ce-specversion")).isEqualTo("1.0");
        assertThat(post.body()).isEqualTo(body);
        return post;
    }
}
