package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.failureOf;
import static io.belfry.node.trees.Members.join;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.json;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Selectors;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataImport;
import io.belfry.api.data.DataTransaction;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
    @TempDir
    Path base;

    private Members members;

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void anImportIsOneChangeOfWhatDiffersAndNoneIfNothingDoes() {
        members = new Members(base, 1, Map.of()).up();
        members.put(1, "/site", json("{'same':{'n':1},'changed':1,'gone':1}"));
        List<DataChangeEvent> heard = members.watch(1, "/site/*", Selectors.all());

        replaceWith("{'same':{'n':1},'changed':1}", "{'gone':1}");
        long revision = replaceWith("{'same':{'n':1}}", "{'changed':2,'new':1}");

        eventually()
                .untilAsserted(
                        () -> assertThat(heard).map(DataChangeEvent::revision).containsExactly(1L, revision));
        assertThat(heard.get(1).created()).containsOnlyKeys(path("/site/new"));
        assertThat(heard.get(1).updated()).containsOnlyKeys(path("/site/changed"));
        assertThat(heard.get(1).removed()).containsExactly(path("/site/gone"));
    }

    @Test
    void aTransactionConflictsOnlyIfAnImportChangedWhatItRead() {
        members = new Members(base, 1, Map.of()).up();
        replaceWith("{'same':1,'changed':1}");
        DataTransaction unaffected = members.data(1).newTransaction();
        DataTransaction affected = members.data(1).newTransaction();
        join(unaffected.read(CONFIG, path("/site/same")));
        join(affected.read(CONFIG, path("/site/changed")));

        replaceWith("{'same':1,'changed':2}");

        assertThat(failureOf(affected.commit()).reason()).isEqualTo(Reason.CONFLICT);
        assertThat(join(unaffected.commit()).revision()).isEqualTo(3);
    }

    @Test
    @Tag("ci")
    void piecesOutlastASnapshotAndARestart() {
        members = new Members(base, 3, Map.of("snapshot.log.bytes", 16_384)).up();
        DataImport pieces = join(members.replica(1).newImport());
        join(pieces.add(CONFIG, path("/large"), "x".repeat(20_000)));
        eventually().until(() -> members.shard(3).snapshotIndex() > 0);
        members.stop(3);
        members.start(3).ready();

        join(pieces.commit(false));

        assertThat((String) members.get(3, "/large")).hasSize(20_000);
    }

    @Test
    void anImportThatLacksAPieceOrMeetsDataChangesNothing() {
        members = new Members(base, 1, Map.of()).up();
        members.put(1, "/kept", 1);
        DataImport broken = join(members.replica(1).newImport());
        join(broken.add(CONFIG, path("/leaf"), 1));
        assertThat(failureOf(broken.add(CONFIG, path("/leaf/below"), 1))).hasMessageContaining("beneath the leaf");
        DataImport unwanted = join(members.replica(1).newImport());

        assertThat(failureOf(broken.commit(true))).hasMessageContaining("The import has ended");
        assertThat(failureOf(unwanted.commit(false))).hasMessageContaining("not empty");
        assertThat(members.get(1, "/")).isEqualTo(json("{'kept':1}"));
    }

    @Test
    void theLevelThatAnImportNeedsWaitsForEveryListedMember() {
        members = new Members(base, 2, Map.of("first.voters", "node-1"));
        members.host(2).stop();
        members.start(1).ready().put(1, "/a", 1);

        assertThat(failureOf(members.replica(1).newImport())).hasMessageContaining("Upgrade or start node-2");
        assertThat(members.level(1)).isOne();
        members.host(2).start();

        eventually().until(() -> members.level(1) == 2);
    }

    private long replaceWith(String... pieces) {
        try (DataImport trees = join(members.replica(1).newImport())) {
            Stream.of(pieces).forEach(piece -> join(trees.add(CONFIG, path("/site"), json(piece))));
            return join(trees.commit(true)).revision();
        }
    }
}
