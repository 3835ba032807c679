package io.belfry.log.proposal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EntryFragmentsTest {
    private final EntryFragments fragments = new EntryFragments();
    private final byte[] entry = new byte[2 * EntryFragments.BYTES + 1];

    EntryFragmentsTest() {
        new Random(1).nextBytes(entry);
    }

    @Test
    void anUnbrokenSeriesGivesTheEntryOnce() throws IOException {
        List<byte[]> series = EntryFragments.split(1, new byte[0], entry);

        assertThat(add(series.get(0))).isEmpty();
        assertThat(add(series.get(1))).isEmpty();
        assertThat(add(series.get(2))).contains(entry);
        assertThat(add(series.get(2))).isEmpty();
    }

    @Test
    void theFragmentsOfTwoLeadersAreNeverJoined() throws IOException {
        List<byte[]> deposed = EntryFragments.split(1, new byte[0], entry);
        List<byte[]> next = EntryFragments.split(2, new byte[0], entry);

        add(deposed.get(0));

        assertThat(add(next.get(1))).isEmpty();
        assertThat(add(next.get(2))).isEmpty();
        assertThat(fragments.isAwaitingMore()).isFalse();
    }

    private Optional<byte[]> add(byte[] fragment) throws IOException {
        return fragments.add(new DataInputStream(new ByteArrayInputStream(fragment, 1, fragment.length - 1)));
    }
}
