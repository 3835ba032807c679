package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.failureOf;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.json;
import static io.belfry.node.trees.Samples.path;
import static io.belfry.node.trees.Samples.pointers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.JsonNotification;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.node.trees.Samples.Mirror;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A lone member's files, through restarts and damage. */
class TreeStorageTest {
    private static final String OPEN_SEGMENT = "log_inprogress_.*";
    private static final String SNAPSHOT = "snapshot\\.[0-9_]+";

    private Members members;

    @BeforeEach
    void prepare(@TempDir Path base) {
        members = new Members(base, 1, Map.of("snapshot.log.bytes", 16_384));
    }

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void twoSnapshotsAreKeptTheLogIsPurgedAndARestartFindsEverything() throws IOException {
        members.up();
        int commits = 0;
        for (int snapshots = 0; snapshots < 3; snapshots++) {
            commits += commitUntilASnapshot();
        }
        eventually().until(() -> members.files(1, SNAPSHOT).size() == 2);
        members.stop(1);

        assertThat(members.files(1, "log_0-.*")).isEmpty();
        assertThat(members.up().put(1, "/after", 1)).isEqualTo(commits + 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut", "zeroed", "garbage"})
    void aTornTailIsCutOff(String how) throws IOException {
        Path segment = commitFiveAndStop();
        byte[] whole = Files.readAllBytes(segment);
        byte[] torn = Arrays.copyOf(whole, whole.length + (how.equals("cut") ? -3 : 100));
        if (how.equals("zeroed")) {
            Arrays.fill(torn, whole.length - 6, torn.length, (byte) 0);
        } else if (how.equals("garbage")) {
            Arrays.fill(torn, whole.length, torn.length, (byte) 0x08);
        }
        Files.write(segment, torn);

        assertThat(members.up().get(1, "/k4")).isEqualTo("value 4");
        assertThat(members.put(1, "/more", 1)).isEqualTo(how.equals("garbage") ? 7 : 6);
    }

    @Test
    void aLastCommitThatIsGoneStopsTheReplicaUntilItIsGivenUp() throws IOException {
        Path segment = commitFiveAndStop();
        byte[] bytes = Files.readAllBytes(segment);
        Arrays.fill(bytes, new String(bytes, StandardCharsets.ISO_8859_1).indexOf("value 4"), bytes.length, (byte) 0);
        Files.write(segment, bytes);
        Path note = members.folder(1).resolve("reached");

        assertStopped("which it had acknowledged", "delete " + note);

        Files.delete(note);
        assertThat(members.ready().get(1, "/k3")).isEqualTo("value 3");
    }

    @Test
    void aFlippedBitInAnyCommitOfTheLogStopsTheReplicaWhileNotificationsGoOn() throws IOException {
        Path segment = commitFiveAndStop();
        flip(segment, Files.readString(segment, StandardCharsets.ISO_8859_1).indexOf("value 4"));

        assertStopped("is damaged", segment.getFileName() + " is bad from byte", "move " + members.folder(1) + " away");
        List<Object> heard = new CopyOnWriteArrayList<>();
        members.host(1).client().subscribe("t").to(heard::add);
        members.host(1).client().publish(JsonNotification.of("t", Map.of()));
        eventually().until(() -> heard.size() == 1);

        members.moveAway(1);
        assertThat(members.ready().get(1, "/")).isEqualTo(Map.of());
    }

    @ParameterizedTest
    @CsvSource({"flipped, the checksum of snapshot", "deleted, no snapshot or segment holds entry 0"})
    void aDamagedSnapshotStopsTheReplica(String how, String message) throws IOException {
        members.up();
        commitUntilASnapshot();
        eventually().until(() -> members.files(1, "log_0-.*").isEmpty());
        members.stop(1);
        for (Path snapshot : members.files(1, SNAPSHOT)) {
            if (how.equals("flipped")) {
                flip(snapshot, (int) Files.size(snapshot) / 2);
            } else {
                Files.delete(snapshot);
            }
        }

        assertStopped(message);
    }

    @ParameterizedTest
    @CsvSource({"log_inprogress_.*, its log is missing", "replica.properties, replica.properties is missing"})
    void aMissingFileIsNotTakenForAnEmptyShard(String file, String message) throws IOException {
        commitFiveAndStop();
        Files.delete(members.files(1, file).get(0));

        assertStopped(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deleted", "zeroed"})
    void aLogThatHasLostItsEndStopsTheReplica(String how) throws IOException {
        members.up();
        commitUntilASnapshot();
        members.stop(1);
        members.up();
        IntStream.range(0, 20).forEach(number -> members.put(1, "/k", number));
        members.stop(1);
        Path segment = members.files(1, OPEN_SEGMENT).get(0);
        if (how.equals("deleted")) {
            Files.delete(segment);
        } else {
            Files.write(segment, new byte[(int) Files.size(segment)]);
        }

        assertStopped("its log had reached entry");
    }

    @ParameterizedTest
    @CsvSource({
        "cluster.name=belfry, cluster.name=west, another cluster's data",
        "member.name=node-1, member.name=node-9, the data of the member node-9",
        "format=1, format=2, its format is 2"
    })
    void theDataOfAnotherClusterMemberOrReleaseIsRefused(String ours, String theirs, String message)
            throws IOException {
        commitFiveAndStop();
        Path identity = members.folder(1).resolve("replica.properties");
        Files.writeString(identity, Files.readString(identity).replace(ours, theirs));

        assertStopped(message);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskStopsTheReplicaUntilThereIsRoom() throws IOException {
        members.up().put(1, "/kept", 1);
        Files.createSymbolicLink(members.folder(1).resolve("draft"), Path.of("/dev/full"));

        members.put(1, "/large", "x".repeat(20_000));

        members.awaitProblem(1, "is stopped", "is full", "Free at least");
        assertThat(members.ready().get(1, "/kept")).isEqualTo(1);
    }

    /** These files are never made anew: every release must open them. */
    @Test
    void aShardOfFormatOneOpensWithItsTreesAndWhatAGroupHadYetToHear() throws IOException {
        Path stored = Path.of("src/test/resources/shard-format-1");
        Files.createDirectories(members.folder(1).getParent());
        try (Stream<Path> files = Files.walk(stored)) {
            for (Path file : files.toList()) {
                Files.copy(
                        file, members.folder(1).resolve(stored.relativize(file).toString()));
            }
        }

        List<DataChangeEvent> heard = members.up().watch(1, "/site/*", Selectors.roundRobin());

        assertThat(members.get(1, "/site")).isEqualTo(json("{'a':{'é東':[1,null],'exact':1.50},'c':{'after':true}}"));
        assertThat(members.data(1).localSnapshot().read(LogicalDatastoreType.OPERATIONAL, path("/up")))
                .contains(true);
        eventually().until(() -> heard.size() == 3);
        var mirror = new Mirror();
        heard.forEach(mirror::apply);
        assertThat(pointers(mirror.nodes.keySet()))
                .containsExactlyInAnyOrder("/site/a", "/site/a/é東", "/site/a/exact", "/site/c", "/site/c/after");
    }

    private void assertStopped(String... fragments) {
        members.start(1).awaitProblem(1, fragments);
        DataBroker data = members.data(1);
        assertThat(members.shard(1).isStopped()).isTrue();
        assertThatThrownBy(data::localSnapshot).hasMessageContainingAll(fragments);
        assertThat(failureOf(data.snapshot())).hasMessageContainingAll(fragments);
        assertThat(failureOf(data.newTransaction().put(CONFIG, path("/a"), 1).commit())
                        .reason())
                .isEqualTo(Reason.UNAVAILABLE);
    }

    /** The log ends with a sixth, which the replica has not applied. */
    private Path commitFiveAndStop() throws IOException {
        members.up();
        IntStream.range(0, 5).forEach(number -> members.put(1, "/k" + number, "value " + number));
        Path note = members.folder(1).resolve("reached");
        byte[] beforeTheSixth = Files.readAllBytes(note);
        members.put(1, "/unanswered", "as after a crash");
        members.stop(1);
        Files.write(note, beforeTheSixth);
        return members.files(1, OPEN_SEGMENT).get(0);
    }

    private int commitUntilASnapshot() {
        long before = members.shard(1).snapshotIndex();
        int commits = 0;
        for (; members.shard(1).snapshotIndex() == before; commits++) {
            members.put(1, "/k", commits + "x".repeat(500));
        }
        return commits;
    }

    private static void flip(Path file, int at) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[at] ^= 1;
        Files.write(file, bytes);
    }
}
