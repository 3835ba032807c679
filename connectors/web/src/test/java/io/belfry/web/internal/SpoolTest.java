package io.belfry.web.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    private final Spools room = new Spools(2 * Spool.CHUNK, 3 * Spool.CHUNK);

    private final AtomicLong drawn = new AtomicLong();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 512, 513, 8191, 8192, 8193, 24_576, 24_577, 49_152})
    void whatIsWrittenComesBackFromMemoryAndDiskAndItsRoomIsFreed(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);

        try (Spool spool = open()) {
            spool.write(bytes, size / 2);
            IntStream.range(size / 2, size).forEach(i -> spool.write(bytes[i]));

            assertThat(spool.readAll()).isEqualTo(bytes);
        }
        assertThat(room.held()).isZero();
        assertThat(drawn).hasValue(0);
    }

    @Test
    void withNoRoomLeftALargeBodyIsRefusedAndASmallOneIsNot() {
        byte[] all = new byte[6 * Spool.CHUNK];
        try (Spool large = open();
                Spool small = open()) {
            large.write(all, all.length);

            assertThatExceptionOfType(Spools.Exhausted.class).isThrownBy(() -> large.write(0));
            small.write(all, Spool.CHUNK);
            large.close();
        }
        assertThat(room.held()).isZero();
        assertThat(drawn).hasValue(0);
    }

    private Spool open() {
        return room.open(() -> Long.MAX_VALUE, drawn::addAndGet);
    }
}
