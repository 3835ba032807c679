package io.belfry.itests;

import static io.belfry.itests.SharedNodes.node;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.cluster.HttpAccess;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Many clients on one node, which has 256 MB of heap and ends if that runs out. */
@Tag("long")
@ExtendWith(SharedNodes.class)
class HttpLoadIT {
    private static final String ARN = "arn:aws:sns:us-east-1:000000000000:load";

    private final List<Socket> sockets = new ArrayList<>();

    @BeforeEach
    void makeTheTopic() {
        node(1).exec("belfry:topic-create --visibility-timeout 600 load");
    }

    @AfterEach
    void cleanUp() throws IOException {
        hangUp();
        node(1).exec("belfry:topic-delete --force load");
    }

    @Test
    void aThousandIdleLongPollsCostNoMoreThreadsThanTen() throws IOException {
        long ten = mostThreadsDuringPolls(10);
        long thousand = mostThreadsDuringPolls(1000);

        System.out.println("Threads at most, with 10 long polls: " + ten + ", with 1,000: " + thousand);
        // The pools of Akka, Ratis and the JVM itself gain and lose a thread now and then.
        assertThat(thousand).isLessThanOrEqualTo(ten + 3);
    }

    @Test
    void twiceTheHeapInLargeMessagesPassesBetweenStalledClients()
            throws IOException, InterruptedException, ExecutionException {
        String body = "東" + "x".repeat((1 << 20) - 3);
        byte[] publish = signed("sns", "Action=Publish&TopicArn=" + ARN + "&Message=" + URLEncoder.encode(body, UTF_8));
        int clients = 100;
        for (int i = 0; i < 3 * clients; i++) {
            connect().getOutputStream().write(publish, 0, publish.length - 1);
        }
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try (SnsClient sns = Aws.sns(node(1));
                SqsClient sqs = Aws.sqs(node(1))) {
            Callable<String> publishing =
                    () -> sns.publish(call -> call.topicArn(ARN).message(body)).messageId();
            for (Future<String> id : threads.invokeAll(Collections.nCopies(5 * clients, publishing))) {
                assertThat(id.get()).isNotEmpty();
            }
            hangUp();
            byte[] receive = signed("sqs", "Action=ReceiveMessage&QueueUrl=load&MaxNumberOfMessages=4");
            for (int i = 0; i < clients; i++) {
                connect().getOutputStream().write(receive);
            }
            for (Socket unread : sockets) {
                assertThat(statusOf(unread)).isEqualTo("HTTP/1.1 200");
            }

            assertThat(IntStream.range(0, clients))
                    .allMatch(unused -> sqs.receiveMessage(call -> call.queueUrl("load"))
                            .messages()
                            .get(0)
                            .body()
                            .equals(body));
        } finally {
            threads.shutdownNow();
        }
    }

    /** From before the first arrives until the last has timed out. */
    private long mostThreadsDuringPolls(int polls) throws IOException {
        Path tasks = Path.of("/proc/" + node(1).pid() + "/task");
        assumeTrue(Files.exists(tasks), "This needs Linux's /proc.");
        byte[] poll = signed("sqs", "Action=ReceiveMessage&QueueUrl=load&WaitTimeSeconds=20");
        var most = new AtomicLong();
        Runnable count = () -> most.accumulateAndGet(tasks.toFile().list().length, Math::max);
        for (int i = 0; i < polls; i++) {
            connect().getOutputStream().write(poll);
            count.run();
        }
        assertThat(sockets.get(0).getInputStream().available())
                .as("bytes of the first reply, as the last poll is sent")
                .isZero();
        SharedNodes.eventually().until(() -> {
            count.run();
            return sockets.get(0).getInputStream().available() > 0;
        });
        for (Socket socket : sockets) {
            assertThat(statusOf(socket)).isEqualTo("HTTP/1.1 200");
            count.run();
        }
        hangUp();
        return most.get();
    }

    private static String statusOf(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
    }

    private Socket connect() throws IOException {
        URI endpoint = node(1).http().endpoint();
        var socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(16 << 10);
        socket.setSoTimeout(120_000);
        socket.connect(new InetSocketAddress(endpoint.getHost(), endpoint.getPort()));
        return socket;
    }

    private void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    private static byte[] signed(String service, String form) {
        HttpAccess access = node(1).http();
        var request = new StringBuilder("POST / HTTP/1.1\r\nContent-Length: " + form.length() + "\r\n");
        AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(AwsBasicCredentials.create(access.keyId(), access.secret()))
                        .request(SdkHttpRequest.builder()
                                .method(SdkHttpMethod.POST)
                                .uri(access.endpoint())
                                .build())
                        .payload(ContentStreamProvider.fromUtf8String(form))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, access.region()))
                .request()
                .forEachHeader((name, values) -> request.append(name + ": " + values.get(0) + "\r\n"));
        return (request + "\r\n" + form).getBytes(UTF_8);
    }
}
