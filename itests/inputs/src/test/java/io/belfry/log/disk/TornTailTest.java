package io.belfry.log.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.log.internal.ReplicaFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bytes of a torn entry are a user's. */
class TornTailTest {
    @TempDir
    Path folder;

    @Test
    void megabytesOfAnyBytesAreCutOff() throws IOException {
        byte[] tail = new byte[2 << 20];
        new Random(1).nextBytes(tail);

        assertThat(check(tail)).isEqualTo(57);
        assertThat(folder.resolve("log_inprogress_58")).hasBinaryContent(SegmentTarget.HEADER);
    }

    @Test
    void aTailThatLooksLikeAnEntryEverywhereIsNotSummedOverAgainAndAgain() {
        // A length of 1 MiB, the term 1 and the index 58: to try each would be to sum 150 GB.
        byte[] tail = HexFormat.of().parseHex("8080400801103a".repeat(300_000));

        assertThatThrownBy(() -> check(tail))
                .isInstanceOf(ReplicaFailure.class)
                .hasMessageContaining("is bad from byte 8");
    }

    private long check(byte[] tail) throws IOException {
        Path file = Files.write(folder.resolve("log_inprogress_58"), SegmentTarget.HEADER);
        Files.write(file, tail, StandardOpenOption.APPEND);
        return new LogCheck(folder).run(List.of(file), 57);
    }
}
