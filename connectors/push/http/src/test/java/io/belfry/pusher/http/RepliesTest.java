package io.belfry.pusher.http;

import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.push.Pushing;
import io.belfry.push.ScriptedServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What servers answer, well or badly. Each record's body is one character. */
class RepliesTest {
    @RegisterExtension
    final Pushing pushing = new Pushing(new HttpPusher());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok",
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n",
                "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n"
            })
    void aReplyIsReadToItsEndSoThatTheConnectionServesAgain(String reply) throws IOException {
        try (ScriptedServer server = answering(reply, "")) {
            pushing.awaitConfirmed(pushThree(server), 3);
            assertThat(server.connections()).isOne();
        }
    }

    @Test
    void anHttp10ServerGetsAConnectionForEachRecord() throws IOException {
        try (ScriptedServer server = answering("HTTP/1.0 200 OK\r\n\r\n", "")) {
            pushing.awaitConfirmed(pushThree(server), 3);
            assertThat(server.connections()).isEqualTo(3);
        }
    }

    @Test
    void anEndlessBodyIsCutOffAndItsStatusCounts() throws IOException {
        pushing.set("reply.timeout.millis", 3_600_000);
        try (ScriptedServer server =
                answering("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", "4\r\nmore\r\n")) {
            pushing.awaitConfirmed(pushThree(server), 3);
        }
    }

    @Test
    void aBodyThatNeverComesRunsOutOfTimeAndItsStatusCounts() throws IOException {
        pushing.set("reply.timeout.millis", 200);
        try (ScriptedServer server = answering("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n", "")) {
            pushing.awaitConfirmed(pushThree(server), 3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "More: x\r\n", "\r\nHTTP/1.1 100 Continue\r\n"})
    void anEndlessHeadIsCutOff(String repeated) throws IOException {
        pushing.set("reply.timeout.millis", 3_600_000);
        try (ScriptedServer server = answering("HTTP/1.1 100 Continue\r\n", repeated)) {
            pushing.awaitState(pushThree(server), "retrying", "too large");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 500 internal\r\nContent-Length: 8\r\n\r\ninternal",
                "220 internal mail\r\n\r\n\r\n\r\n\r\n"
            })
    void nothingOfAReplyButItsStatusIsShown(String reply) throws IOException {
        try (ScriptedServer server = answering(reply, "")) {
            assertThat(pushing.awaitState(pushThree(server), "retrying")).doesNotContain("internal");
            assertThat(pushing.log()).doesNotContain("internal");
        }
    }

    @Test
    void aSilentServerRunsOutOfTimeAndItsConnectionIsClosed() throws IOException {
        pushing.set("reply.timeout.millis", 200);
        try (ScriptedServer server = ScriptedServer.silent()) {
            String topic = pushing.create("http://127.0.0.1:" + server.port(), "retry_sleep_duration=3600");

            pushing.push(topic, "a");

            pushing.awaitState(topic, "retrying", "did not answer within 200 ms");
            eventually().until(() -> server.openConnections() == 0);
        }
    }

    private String pushThree(ScriptedServer server) {
        String topic = pushing.create("http://127.0.0.1:" + server.port());
        pushing.push(topic, numbers(0, 3));
        return topic;
    }

    private static ScriptedServer answering(String reply, String forEver) throws IOException {
        return new ScriptedServer(socket -> {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.isEmpty() && in.read() >= 0) {
                    socket.getOutputStream().write(reply.getBytes(US_ASCII));
                    while (!forEver.isEmpty()) {
                        socket.getOutputStream().write(forEver.repeat(100).getBytes(US_ASCII));
                    }
                }
            }
        });
    }
}
