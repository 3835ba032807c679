package io.belfry.http;

import static io.belfry.http.AwsFixture.MEMORY;
import static io.belfry.http.AwsFixture.SERVLET;
import static io.belfry.http.AwsFixture.SPOOLS;
import static io.belfry.http.AwsFixture.THREADS;
import static io.belfry.http.AwsFixture.meta;
import static io.belfry.http.AwsFixture.push;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.queue.TopicService;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each test has more clients than the server has threads, and more bytes on their way than may stay in memory. */
@ExtendWith(AwsFixture.class)
class SlowClientsTest {
    private static final int CLIENTS = THREADS + 4;
    private static final String LARGE = "x".repeat(1 << 20);

    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void sendersThatStallHoldUpNobodyAndCanStillFinish() throws IOException {
        Request slow = Request.publish(LARGE);
        for (int i = 0; i < 2 * CLIENTS; i++) {
            sockets.add(slow.begin(1_000_000));
        }
        eventually().until(() -> SPOOLS.held() > 2L * CLIENTS * 990_000);

        Request.publish(LARGE).send().ok();

        List<Socket> finishing = sockets.subList(0, CLIENTS + 4);
        for (Socket socket : finishing) {
            slow.finish(socket, 1_000_000);
        }
        for (Socket socket : finishing) {
            Response.from(socket).ok();
        }
        assertThat(meta().pushed()).isEqualTo(finishing.size() + 1);
    }

    @Test
    void readersThatStallHoldUpNobodyAndStillGetAllOfTheirs() throws IOException {
        String swelling = "&".repeat(1 << 20);
        push(swelling, swelling);
        Request receive = Protocol.QUERY.request(
                "ReceiveMessage", "'MaxNumberOfMessages':2,'VisibilityTimeout':0,'WaitTimeSeconds':20");
        for (int i = 0; i < CLIENTS; i++) {
            sockets.add(receive.begin());
        }
        for (Socket socket : sockets) {
            eventually().until(() -> socket.getInputStream().available() > 0);
        }
        assertThat(SPOOLS.held()).isGreaterThan(MEMORY);

        assertThat(Protocol.JSON
                        .call("ReceiveMessage", "'WaitTimeSeconds':20")
                        .values("Body")
                        .equals(List.of(swelling)))
                .isTrue();
        assertThat(Response.from(sockets.get(0)).values("Body").equals(List.of(swelling, swelling)))
                .isTrue();
    }

    @Test
    void callsThatWaitForRoomAtTheShardHoldNoThreadOfTheServer() throws IOException {
        var room = new CountDownLatch(1);
        var crowded = (TopicService) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TopicService.class}, (proxy, method, arguments) -> {
                    room.await();
                    return method.invoke(AwsFixture.TOPICS, arguments);
                });
        AwsFixture.ROUTES.set(
                Optional.of(new AwsRoutes(crowded, AwsFixture.BUCKETS, AwsFixture.KEYS, AwsFixture.ACCOUNTS)));
        try {
            for (int i = 0; i < CLIENTS; i++) {
                sockets.add(Request.publish("small").begin());
                sockets.add(Request.publish("x".repeat(20_000)).begin());
            }
            eventually().until(() -> SERVLET.openRequests() == sockets.size());

            assertThat(Request.publish("small").key("nobody", "none").send().error())
                    .isEqualTo("403 InvalidClientTokenId");
        } finally {
            room.countDown();
        }
        for (Socket socket : sockets) {
            Response.from(socket).ok();
        }
    }

    @Test
    void paddedLongPollsKeepNoRoomFromPublishers() throws IOException {
        Request poll = Request.form(
                "sqs", "Action=ReceiveMessage&QueueUrl=jobs&WaitTimeSeconds=20&Padding=" + "x".repeat(4_000_000));
        for (int i = 0; i < 3; i++) {
            sockets.add(poll.begin());
        }
        eventually().until(() -> SERVLET.openRequests() == 3 && SPOOLS.held() == 0);

        Request.publish(LARGE).send().ok();
        push("second", "third");

        for (Socket socket : sockets) {
            assertThat(Response.from(socket).values("MessageId")).hasSize(1);
        }
    }

    @Test
    void longPollsHoldNoThreadAndEachGetsOneMessage() throws IOException {
        Request poll = Protocol.JSON.request("ReceiveMessage", "'WaitTimeSeconds':20");
        String[] bodies = IntStream.range(0, 200).mapToObj(Integer::toString).toArray(String[]::new);
        for (int i = 0; i < bodies.length; i++) {
            sockets.add(poll.begin());
        }
        eventually().until(() -> SERVLET.openRequests() == bodies.length);

        push(bodies);

        List<String> received = new ArrayList<>();
        for (Socket socket : sockets) {
            received.addAll(Response.from(socket).values("Body"));
        }
        assertThat(received).containsExactlyInAnyOrder(bodies);
    }
}
