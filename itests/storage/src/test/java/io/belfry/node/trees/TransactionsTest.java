package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.failureOf;
import static io.belfry.node.trees.Members.join;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.json;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Selectors;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.data.Commit;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.node.trees.Samples.Mirror;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionsTest {
    private Members members;
    private DataBroker data;

    @BeforeEach
    void start(@TempDir Path base) {
        members = new Members(base, 1, Map.of()).up();
        data = members.data(1);
    }

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void treesAtTheirQuotaRefuseToGrowAndCanStillShrinkAndChange(@TempDir Path base) {
        try (Members small = new Members(base, 1, Map.of("trees.max.bytes", "10000")).up()) {
            small.put(1, "/a", "x".repeat(6000));

            assertThatThrownBy(() -> small.put(1, "/b", "x".repeat(6000)))
                    .hasMessageContainingAll("limit of 10000 bytes", "trees.max.bytes", "Nothing was committed");
            assertThat(small.put(1, "/a", "y".repeat(6000))).isEqualTo(2);
            small.put(1, "/a", 0);
            small.put(1, "/b", "x".repeat(6000));

            assertThat(small.get(1, "/")).isEqualTo(Map.of("a", 0, "b", "x".repeat(6000)));
        }
    }

    @Test
    void aLoneMemberKeepsNoFileUntilItsFirstCommitAndNeverOpensAPort() throws IOException {
        assertThat(members.get(1, "/")).isEqualTo(Map.of());
        assertThat(members.shard(1).leader()).contains("node-1");
        assertThat(members.folder(1)).doesNotExist();

        assertThat(members.put(1, "/a/b", 1)).isOne();

        assertThat(members.get(1, "/")).isEqualTo(json("{'a':{'b':1}}"));
        new ServerSocket(members.port(1), 1, InetAddress.getLoopbackAddress()).close();
    }

    @Test
    void valuesComeBackEqualFromEitherStoreAndASnapshotStaysAsItWas() {
        Object value =
                json("{'a/b':{'~':null,'é東':[1,{'':2}],'big':123456789012345678901234567890,'exact':1.50,'none':{}}}");
        join(data.newTransaction()
                .put(CONFIG, path("/x"), value)
                .put(LogicalDatastoreType.OPERATIONAL, path("/x"), "other")
                .commit());
        DataSnapshot snapshot = join(data.snapshot());

        members.put(1, "/x", 0);

        assertThat(snapshot.read(CONFIG, path("/x"))).contains(value);
        assertThat(snapshot.read(CONFIG, path("/x/a~1b/exact"))).contains(new BigDecimal("1.50"));
        assertThat(data.localSnapshot().read(LogicalDatastoreType.OPERATIONAL, path("/x")))
                .contains("other");
    }

    @Test
    void aTransactionReadsItsOwnWritesAndConflictsOnlyOverWhatItRead() {
        members.put(1, "/", json("{'a':{'n':1},'b':1}"));
        List<DataTransaction> readers = Stream.of("/a", "/a/n", "/absent", "/b")
                .map(pointer -> {
                    DataTransaction reader = data.newTransaction();
                    join(reader.read(CONFIG, path(pointer)));
                    return reader.put(CONFIG, path("/after" + pointer.replace("/", "-")), 2);
                })
                .toList();

        members.put(1, "/", json("{'a':{'n':2},'b':1,'absent':1}"));

        assertThat(join(readers.get(3)
                        .merge(CONFIG, path("/a"), json("{'m':3}"))
                        .read(CONFIG, path("/after-b"))))
                .contains(2);
        assertThat(readers.subList(0, 3))
                .map(reader -> failureOf(reader.commit()))
                .allMatch(failure -> failure.reason() == Reason.CONFLICT)
                .first()
                .asString()
                .contains("\"/a\" of config has changed");
        members.put(1, "/unrelated", 1);
        DataTransaction last = data.newTransaction();
        join(last.read(CONFIG, path("/b")));
        members.put(1, "/", json("{'b':1}"));
        assertThat(join(last.put(CONFIG, path("/c"), 1).commit()).revision()).isEqualTo(5);
    }

    @Test
    void aWriteBeneathALeafFailsTheWholeTransactionAndNamesThePath() {
        members.put(1, "/a", List.of(1));

        DataException failure = failureOf(data.newTransaction()
                .put(CONFIG, path("/b"), 1)
                .put(CONFIG, path("/a/0/c"), 1)
                .commit());

        assertThat(failure.reason()).isEqualTo(Reason.INVALID);
        assertThat(failure).hasMessageContaining("\"/a/0/c\" is beneath the leaf \"/a\"");
        assertThat(members.get(1, "/")).isEqualTo(json("{'a':[1]}"));
    }

    @Test
    void aValueThatNoTreeCanTakeIsRefusedByItsPathAndFailsTheCommitToo() {
        Map<Object, String> refused = Map.of(
                "x".repeat(5 << 20), "\"/v\" takes the transaction past its limit of 4 MiB",
                json("{'a':".repeat(64) + "1" + "}".repeat(64)), "/v/a/a",
                json("[".repeat(70) + "]".repeat(70)), "\"/v\" is deeper than the limit of 64",
                json("{'':1}"), "\"/v\" cannot have a child whose name is empty",
                Map.of("where", Locale.ROOT), "\"/v\" is refused: at /where, a java.util.Locale is not a JSON value");

        refused.forEach((value, message) -> {
            DataTransaction transaction = data.newTransaction().put(CONFIG, path("/fine"), 1);
            assertThatThrownBy(() -> transaction.put(CONFIG, path("/v"), value))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(message);
            assertThat(failureOf(transaction.commit())).hasMessageContaining(message);
        });

        assertThat(members.put(1, "/largest", "x".repeat((4 << 20) - 100))).isOne();
    }

    @Test
    void commitsThatAreNotAwaitedTakeEffectInOrderAndShareEntriesOfTheLog() {
        List<CompletionStage<Commit>> commits = IntStream.range(0, 3000)
                .mapToObj(number ->
                        data.newTransaction().put(CONFIG, path("/n"), number).commit())
                .toList();

        assertThat(commits)
                .map(commit -> join(commit).revision())
                .isEqualTo(LongStream.rangeClosed(1, 3000).boxed().toList());
        assertThat(members.shard(1).appliedIndex()).isLessThan(3000);
    }

    @Test
    void aListenerThatFallsBehindGetsOneMergedEventAndDelaysNoOther() {
        var gate = new CompletableFuture<Boolean>();
        List<DataChangeEvent> slow = new CopyOnWriteArrayList<>();
        join(data.watch(CONFIG, PathPattern.parse("/*"))
                .capacity(4)
                .to(event -> slow.add(gate.join() ? event : null))
                .spread());
        List<DataChangeEvent> quick = members.watch(1, "/*", Selectors.all());

        IntStream.range(0, 50).forEach(number -> members.put(1, "/k" + number % 7, number));
        join(data.newTransaction().delete(CONFIG, path("/k0")).commit());
        eventually().until(() -> quick.size() == 52);
        gate.complete(true);

        eventually()
                .untilAsserted(
                        () -> assertThat(slow).map(DataChangeEvent::revision).containsExactly(0L, 1L, 2L, 3L, 51L));
        var mirror = new Mirror();
        slow.forEach(mirror::apply);
        assertThat(mirror.nodes).hasSize(6).doesNotContainKey(path("/k0"));
    }

    @Test
    void dataListenersAndNotificationListenersNeverHearEachOther() {
        var broker = members.host(1).client();
        List<Object> notifications = new CopyOnWriteArrayList<>();
        broker.subscribe("*").selector(Selectors.all()).to(notifications::add);
        List<DataChangeEvent> changes = members.watch(1, "/a", Selectors.roundRobin());

        members.put(1, "/a", 1);
        var receipt = join(broker.publish(
                JsonNotification.of("config subtree /a", Map.of()),
                MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build()));

        eventually().until(() -> changes.size() == 1);
        assertThat(receipt.chosen()).isOne();
        assertThat(notifications).hasSize(1);
        assertThat(join(members.host(1).broker().view().subscriptions()))
                .filteredOn(SubscriptionView::isData)
                .map(SubscriptionView::type)
                .containsExactly("config subtree /a");
        assertThatThrownBy(() -> broker.subscribe("t").selector(Selectors.leader()))
                .hasMessageContaining("data changes only");
    }
}
