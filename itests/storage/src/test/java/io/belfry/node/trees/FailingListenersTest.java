package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.join;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeListener;
import io.belfry.api.data.PathPattern;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No data change is skipped because a listener throws or is away. */
class FailingListenersTest {
    private final List<DataChangeEvent> heard = new CopyOnWriteArrayList<>();
    private final AtomicBoolean broken = new AtomicBoolean(true);
    private final AtomicInteger failures = new AtomicInteger();
    private Members members;

    @BeforeEach
    void start(@TempDir Path base) {
        members = new Members(base, 1, Map.of("group.grace.millis", 100, "snapshot.log.bytes", 16_384)).up();
    }

    @AfterEach
    void stop() {
        members.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"round-robin", "by-key", "one"})
    void aChangeThatOneInstanceFailsGoesToAnother(String policy) {
        watch(policy, this::hearUnlessBroken);
        watch(policy, heard::add);

        List<Long> revisions = commit(10);

        eventually()
                .untilAsserted(() -> assertThat(heard)
                        .map(DataChangeEvent::revision)
                        .containsExactlyInAnyOrderElementsOf(revisions));
    }

    @Test
    @Tag("ci")
    void aChangeThatEveryInstanceFailsWaitsAndTheShardSaysSo() {
        watch("round-robin", this::hearUnlessBroken);
        List<Long> revisions = commit(2);

        members.awaitProblem(1, "revision " + revisions.get(0), "waits for the group \"g\"", "throw on it");
        broken.set(false);

        eventually()
                .untilAsserted(() -> assertThat(heard)
                        .map(DataChangeEvent::revision)
                        .containsExactlyInAnyOrderElementsOf(revisions));
        eventually().until(() -> members.shard(1).problems().isEmpty());
    }

    @Test
    void anInstanceThatFollowsIsCalledUntilItReturns() {
        watch("all", this::hearUnlessBroken);
        eventually().until(() -> failures.get() > 0);
        commit(3);
        eventually().until(() -> failures.get() > 4);
        broken.set(false);

        eventually()
                .untilAsserted(
                        () -> assertThat(heard).map(DataChangeEvent::revision).containsExactly(0L, 1L, 2L, 3L));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGroupThatWasAwayForTooLongStartsWithAnInitialEvent(boolean throughASnapshot) {
        ListenerRegistration first = watch("round-robin", event -> {});
        commit(1);
        first.close();
        eventually().until(() -> members.keptGroups(1) == 0);
        members.put(1, "/a/while-away", 1);
        if (throughASnapshot) {
            members.put(1, "/ballast", "x".repeat(20_000));
            eventually().until(() -> members.shard(1).snapshotIndex() > 0);
            members.stop(1);
            members.up();
        }

        watch("round-robin", heard::add);
        members.put(1, "/a/afterwards", 1);

        eventually()
                .untilAsserted(
                        () -> assertThat(heard).map(DataChangeEvent::isInitial).containsExactly(true, false));
        assertThat(heard.get(0).created()).containsOnlyKeys(path("/a/k0"), path("/a/while-away"));
    }

    @Test
    void aGroupThatWasUnsubscribedStartsAnewWithoutOne() {
        ListenerRegistration first = watch("round-robin", event -> {});
        commit(1);
        first.unsubscribe();
        long revision = members.put(1, "/a/while-away", 1);

        watch("round-robin", heard::add);
        members.put(1, "/a/afterwards", 1);

        eventually()
                .untilAsserted(
                        () -> assertThat(heard).map(DataChangeEvent::revision).containsExactly(revision + 1));
    }

    private void hearUnlessBroken(DataChangeEvent event) {
        if (broken.get()) {
            failures.incrementAndGet();
            throw new IllegalStateException("broken");
        }
        heard.add(event);
    }

    private ListenerRegistration watch(String policy, DataChangeListener listener) {
        ListenerRegistration registration = members.data(1)
                .watch(CONFIG, PathPattern.parse("/a/*"))
                .group("g")
                .selector(Selectors.parse(policy))
                .to(listener);
        join(registration.spread());
        return registration;
    }

    private List<Long> commit(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> members.put(1, "/a/k" + number, number))
                .toList();
    }
}
