package io.belfry.provider.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.provider.amqp.SendQueue.Letter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SendQueueTest {
    @ParameterizedTest
    @CsvSource({"0, 16384", "1048576, 32"})
    void itKeepsTheOldestLettersUpToItsCountAndItsBytes(int size, int kept) throws InterruptedException {
        SendQueue outbox = new SendQueue();
        byte[] body = new byte[size];
        for (int i = 0; i < 20_000; i++) {
            outbox.offer(new Letter("m" + i, "frame", body));
        }
        outbox.close(new Letter("late", "frame", body));

        for (int i = 0; i < kept; i++) {
            assertThat(outbox.take().to()).isEqualTo("m" + i);
        }
        assertThat(outbox.take()).isNull();
    }
}
