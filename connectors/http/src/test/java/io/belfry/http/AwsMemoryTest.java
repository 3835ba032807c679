package io.belfry.http;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.MemoryView;
import io.belfry.runtime.internal.MemoryAccount;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Calls draw on the member's memory budget. */
@ExtendWith(AwsFixture.class)
class AwsMemoryTest {
    /** Half of it is 64 calls. */
    private static final int BUDGET = 128 * 24 * 1024;

    private final List<Socket> sockets = new ArrayList<>();
    private final long before = memory().budget();

    @BeforeEach
    void narrow() {
        AwsFixture.CLUSTER.host(1).set("memory.max.bytes", BUDGET);
    }

    @AfterEach
    void restore() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        AwsFixture.CLUSTER.host(1).set("memory.max.bytes", before);
    }

    @Test
    void longPollsTakeUnderHalfOfItAndKeepNoPublisherOut() throws IOException {
        Request poll = Protocol.JSON.request("ReceiveMessage", "'WaitTimeSeconds':20");
        for (int i = 0; i < 60; i++) {
            sockets.add(poll.begin());
        }
        eventually()
                .until(() -> memory().holders().stream()
                        .anyMatch(holder ->
                                holder.name().equals("SQS, SNS and S3 calls") && holder.bytes() == 60 * 24 * 1024));

        assertThat(poll.send().error()).startsWith("503 ");
        for (int i = 0; i < 60; i++) {
            Request.publish("m" + i).send().ok();
        }

        for (Socket socket : sockets) {
            assertThat(Response.from(socket).values("Body")).hasSize(1);
        }
    }

    @Test
    void whileOthersHoldTheBudgetLongPollsStillKeepNoPublisherOut() throws IOException {
        MemoryAccount other = AwsFixture.ACCOUNTS.memory("another holder");
        other.add(BUDGET * 3 / 4);
        try {
            Request poll = Protocol.JSON.request("ReceiveMessage", "'WaitTimeSeconds':20");
            for (int i = 0; i < 8; i++) {
                sockets.add(poll.begin());
            }
            eventually().until(() -> memory().used() == BUDGET * 3 / 4 + 8 * 24 * 1024);

            assertThat(poll.send().error()).startsWith("503 ");
            for (int i = 0; i < 8; i++) {
                Request.publish("m" + i).send().ok();
            }
            for (Socket socket : sockets) {
                assertThat(Response.from(socket).values("Body")).hasSize(1);
            }
        } finally {
            other.add(-BUDGET * 3 / 4);
        }
    }

    @Test
    void aCallPastHalfOfItIsRefusedAndStoresNothing() throws IOException {
        for (int i = 0; i < 64; i++) {
            sockets.add(Request.publish("stalled").begin(1));
        }
        eventually().until(() -> memory().used() == BUDGET / 2);

        assertThat(Request.publish("one more").send().error()).startsWith("503 ");
        assertThat(AwsFixture.stored()).isEmpty();
    }

    @Test
    void bodiesThatFindNoMemoryGoToDiskAndArriveWhole() throws IOException {
        Request slow = Request.publish("x".repeat(400_000));
        for (int i = 0; i < 12; i++) {
            sockets.add(slow.begin(390_000));
            eventually().until(() -> AwsFixture.SPOOLS.held() > sockets.size() * 370_000L);
        }
        assertThat(memory().used()).isBetween(BUDGET / 4L, (long) BUDGET);

        for (Socket socket : sockets) {
            slow.finish(socket, 390_000);
        }
        for (Socket socket : sockets) {
            Response.from(socket).ok();
        }
        assertThat(AwsFixture.meta().pushed()).isEqualTo(12);
    }

    private static MemoryView memory() {
        return AwsFixture.CLUSTER.host(1).broker().view().memory();
    }
}
