package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.failureOf;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.data.DataException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replica that may have forgotten what it acknowledged must not help to elect one that never had it. */
class AbstentionTest {
    private Members members;

    @BeforeEach
    void commitWhileTheThirdIsAway(@TempDir Path base) {
        members = new Members(base, 3, Map.of()).up();
        members.put(1, "/before", 1);
        assertThat(members.get(3, "/before")).isEqualTo(1);
        members.stop(3);
        eventually().ignoreExceptions().until(() -> members.get(1, "/before") != null);
        members.put(1, "/acknowledged", "only on two");
        assertThat(members.get(2, "/acknowledged")).isNotNull();
    }

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    @Tag("ci")
    void aReplicaWhoseLogHasLostItsEndElectsNobodyUntilEveryVoterIsBack() throws IOException {
        members.stop(2, 1);
        Path segment = members.files(2, "log_inprogress_.*").get(0);
        byte[] log = Files.readAllBytes(segment);
        Arrays.fill(log, new String(log, StandardCharsets.ISO_8859_1).indexOf("only on two"), log.length, (byte) 0);
        Files.write(segment, log);

        members.start(2, 3).awaitProblem(2, "does not vote", "Start node-1");
        // Long enough for several elections.
        DataException refusal = failureOf(
                members.data(3).newTransaction().put(CONFIG, path("/later"), 1).commit(Duration.ofSeconds(8)));
        members.start(1).ready();

        assertThat(refusal.reason()).isEqualTo(DataException.Reason.UNAVAILABLE);
        assertThat(members.get(3, "/acknowledged")).isEqualTo("only on two");
        eventually().until(() -> members.files(2, "abstaining").isEmpty());
        members.stop(1);
        assertThat(members.get(2, "/acknowledged")).isEqualTo("only on two");
    }

    @Test
    void aVoterWithANewDiskWaitsForEveryOtherAndThenTheLongestLogWins() throws IOException {
        members.stop(2, 1);
        members.moveAway(2);

        members.start(2, 3).awaitProblem(2, "does not vote", "Start node-1");
        assertThat(members.shard(3).leader()).isEmpty();
        members.start(1).ready();

        assertThat(members.get(2, "/acknowledged")).isEqualTo("only on two");
    }

    @Test
    @Tag("ci")
    void ifEveryReplicaAbstainsTheLongestLogLeads() throws IOException {
        members.stop(2, 1);
        for (int number = 1; number <= 3; number++) {
            Files.createFile(members.folder(number).resolve("abstaining"));
        }

        assertThat(members.up().get(3, "/acknowledged")).isEqualTo("only on two");
    }
}
