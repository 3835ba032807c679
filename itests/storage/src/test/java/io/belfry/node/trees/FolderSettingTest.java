package io.belfry.node.trees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.node.DataSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A changed setting {@code folder} never puts an empty or older replica in the place of one with data. */
class FolderSettingTest {
    @TempDir
    Path base;

    private Members members;

    @AfterEach
    void stop() {
        if (members != null) {
            members.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"belfry-data # on the big disk", "\"belfry-data\"", "'belfry-data'", "belfry-data ; here"})
    void quotesAndCommentsAreRefused(String value) {
        assertThatThrownBy(() -> DataSettings.parse(Map.of("folder", value), base))
                .hasMessageContaining("quotes and comments would become part of the folder's name");
    }

    @Test
    void aLoneMemberKeepsItsFolderWhileItRunsAndStopsAtTheNextStartUntilTheDataIsMoved() throws IOException {
        members = new Members(base, 1, Map.of()).up();
        members.put(1, "/kept", 1);

        assertThatThrownBy(() -> members.set(1, "folder", "elsewhere"))
                .hasMessageContaining("this member's data is in " + members.folder(1));
        assertThat(members.get(1, "/kept")).isEqualTo(1);
        members.stop(1);
        members.setAtStart("folder", "elsewhere");
        members.start(1).awaitProblem(1, "is stopped", "Set it back, or move the data");
        Files.move(
                members.folder(1),
                Files.createDirectories(base.resolve("node-1/elsewhere")).resolve("default"));

        assertThat(members.ready().get(1, "/kept")).isEqualTo(1);
        members.stop(1);
        members.setAtStart("folder", "belfry-data");
        members.start(1).awaitProblem(1, "this member's data is in " + base.resolve("node-1/elsewhere/default"));
    }

    @Test
    @Tag("ci")
    void membersThatAllGetAnotherFolderFoundNoShardAndOneAloneCopiesTheData() {
        members = new Members(base, 3, Map.of()).up();
        members.put(1, "/kept", 1);
        members.stop(1, 2, 3);
        members.setAtStart("folder", "elsewhere");

        members.start(1, 2, 3);
        List.of(1, 2, 3).forEach(number -> members.awaitProblem(number, "Set it back"));
        members.set(1, "folder", "belfry-data");
        members.set(2, "folder", "belfry-data");

        assertThat(members.ready().get(3, "/kept")).isEqualTo(1);
    }

    @Test
    @Tag("ci")
    void membersThatHaveMovedDoNotReturnToTheFolderThatTheyLeft() {
        members = new Members(base, 3, Map.of()).up();
        members.put(1, "/kept", "before");
        for (int number : List.of(1, 2, 3)) {
            members.set(number, "folder", "moved");
            Path note = base.resolve("node-" + number + "/moved/default/reached");
            Members.eventually()
                    .untilAsserted(() -> assertThat(note)
                            .as("%s", Stream.of(1, 2, 3).map(members::shard).toList())
                            .exists());
            members.ready();
        }
        members.put(1, "/kept", "after");

        assertThatThrownBy(() -> members.set(1, "folder", "belfry-data"))
                .hasMessageContaining("holds older or other data");
        members.stop(1, 2, 3);
        members.setAtStart("folder", "belfry-data");
        members.start(1, 2, 3);
        List.of(1, 2, 3).forEach(number -> members.awaitProblem(number, "is stopped", "holds older or other data"));
        List.of(1, 2, 3).forEach(number -> members.set(number, "folder", "moved"));

        assertThat(members.ready().get(1, "/kept")).isEqualTo("after");
    }

    @Test
    void aWholeCopyMayTakeTheFoldersPlace() throws IOException {
        members = new Members(base, 1, Map.of()).up();
        members.put(1, "/kept", 1);
        members.stop(1);
        Path copy = Files.createDirectories(base.resolve("node-1/copy")).resolve("default");
        try (Stream<Path> files = Files.walk(members.folder(1))) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(members.folder(1).relativize(file)));
            }
        }
        members.setAtStart("folder", "copy");

        assertThat(members.up().get(1, "/kept")).isEqualTo(1);
    }
}
