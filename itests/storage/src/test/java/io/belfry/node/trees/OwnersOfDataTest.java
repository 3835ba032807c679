package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.failureOf;
import static io.belfry.node.trees.Members.join;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.ActivationListener;
import io.belfry.api.Handover;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.data.Commit;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSubscriptionBuilder;
import io.belfry.api.data.PathPattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Owners of data changes, and the leases of exclusive groups. */
class OwnersOfDataTest {
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final Map<Integer, Long> tokens = new ConcurrentHashMap<>();
    private Members members;

    @TempDir
    Path base;

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void aChangeThatEveryInstanceFailsIsNotOvertakenByTheNextOfItsKey() {
        members = new Members(base, 3, Map.of()).up();
        AtomicInteger failures = new AtomicInteger(7);
        for (int member : List.of(2, 3)) {
            join(watch(member, Selectors.byKey())
                    .to(event -> {
                        if (failures.getAndDecrement() > 0) {
                            throw new IllegalStateException("planted");
                        }
                        log.add("has " + versionIn(event));
                    })
                    .spread());
        }

        IntStream.range(0, 5).forEach(version -> members.put(1, "/d/x", Map.of("version", version)));

        eventually().untilAsserted(() -> assertThat(log).containsExactly("has 0", "has 1", "has 2", "has 3", "has 4"));
    }

    @Test
    void aChangeThatItsHashedOwnerFailsGoesToAnotherAndOnlyOneHasItsKeyAtATime() {
        members = new Members(base, 3, Map.of()).up();
        List<DataPath> paths =
                IntStream.range(0, 20).mapToObj(key -> path("/d/" + key)).toList();
        Map<DataPath, Set<Integer>> owners = new ConcurrentHashMap<>();
        paths.forEach(path -> owners.put(path, ConcurrentHashMap.newKeySet()));
        for (int member : List.of(2, 3)) {
            join(watch(member, Selectors.byKey())
                    .onHandover(handover -> {
                        paths.stream()
                                .filter(handover::loses)
                                .forEach(path -> owners.get(path).remove(member));
                        paths.stream()
                                .filter(handover::gains)
                                .forEach(path -> owners.get(path).add(member));
                    })
                    .to(event -> {
                        if (member == 2) {
                            throw new IllegalStateException("planted");
                        }
                        log.add("owners " + owners.get(paths.get((int) versionIn(event))));
                    })
                    .spread());
        }

        IntStream.range(0, 20).forEach(key -> members.put(1, "/d/" + key, Map.of("version", key)));

        eventually().untilAsserted(() -> assertThat(log).hasSize(20).containsOnly("owners [3]"));
        eventually()
                .untilAsserted(() -> assertThat(owners.values())
                        .contains(Set.of(3), Set.of())
                        .doesNotContain(Set.of(2)));
    }

    @Test
    void aChangeWaitsForTheClaimOfItsKeyAndHoldsUpNoOther() {
        members = new Members(base, 3, Map.of()).up();
        ListenerRegistration second = owner(2);
        ListenerRegistration third = owner(3);
        join(second.claim("x"));

        members.put(1, "/d/y", Map.of("id", "y", "version", 1));
        members.put(1, "/d/x", Map.of("id", "x", "version", 2));
        eventually().until(() -> log.contains("2 has 2"));
        join(third.claim("y"));

        eventually().untilAsserted(() -> assertThat(log).containsExactly("2 has 2", "3 gains", "3 has 1"));
    }

    @Test
    void aChangeWhoseKeyNobodyClaimsForTheGracePeriodGoesToTheOldestInstance() {
        members = new Members(base, 1, Map.of("group.grace.millis", 500)).up();
        members.host(1).set("absence.limit.millis", 200);
        owner(1);

        members.put(1, "/d/y", Map.of("id", "y", "version", 1));

        eventually().until(() -> log.contains("1 has 1"));
    }

    @Test
    void aHolderThatLosesTheShardIsDeactivatedBeforeTheNextIsActivatedAndItsTokenIsFenced() {
        members = new Members(base, 3, Map.of()).up();
        int first = members.followers().get(0);
        int second = members.leader();
        members.host(first).set("lease.millis", 4000);
        exclusive(first);
        eventually().until(() -> tokens.containsKey(first));
        exclusive(second);
        long old = tokens.get(first);
        join(commitWith(second, old));

        members.stop(first);
        eventually().until(() -> tokens.containsKey(second));

        assertThat(log).containsExactly(first + " is active", first + " is not", second + " is active");
        assertThat(tokens.get(second)).isGreaterThan(old);
        assertThat(failureOf(commitWith(second, old)).reason()).isEqualTo(DataException.Reason.FENCED);
        join(commitWith(second, tokens.get(second)));
    }

    @Test
    void tokensGoOnRisingAfterASnapshotAndARestart() {
        members = new Members(base, 1, Map.of("snapshot.log.bytes", 16 << 10)).up();
        ListenerRegistration first = exclusive(1);
        eventually().until(() -> tokens.containsKey(1));
        long old = tokens.remove(1);
        first.close();
        eventually()
                .until(() -> members.put(1, "/filler", "x".repeat(8000)) > 0
                        && members.shard(1).snapshotIndex() > 0);

        members.stop(1);
        members.start(1).ready();
        exclusive(1);

        eventually().until(() -> tokens.getOrDefault(1, 0L) > old);
    }

    @Test
    void anExclusiveDataListenerStartsFromWhatIsThereAtEachActivation() {
        members = new Members(base, 3, Map.of()).up();
        members.put(1, "/d/x", Map.of("version", 1));
        List<ListenerRegistration> instances = new ArrayList<>();
        for (int member : List.of(2, 3)) {
            instances.add(watch(member, Selectors.exclusive())
                    .onActivation(activation(member))
                    .to(event -> log.add(member + (event.isInitial() ? " finds " : " has ") + versionIn(event))));
            join(instances.get(instances.size() - 1).spread());
            eventually().until(() -> log.contains("2 finds 1"));
        }
        members.put(1, "/d/x", Map.of("version", 2));
        eventually().until(() -> log.contains("2 has 2"));

        instances.get(0).close();

        eventually()
                .untilAsserted(() -> assertThat(log)
                        .containsExactly(
                                "2 is active", "2 finds 1", "2 has 2", "2 is not", "3 is active", "3 finds 2"));
    }

    @Test
    void aTokenThatNoExclusiveInstanceGotIsRefused() {
        members = new Members(base, 1, Map.of()).up();
        members.put(1, "/d", 1);
        eventually().until(() -> members.level(1) > 1);

        assertThatThrownBy(() -> commitWith(1, 0)).hasMessageContaining("above zero");
        assertThat(failureOf(commitWith(1, 5)).reason()).isEqualTo(DataException.Reason.FENCED);
        assertThat(members.get(1, "/fenced")).isNull();
    }

    private DataSubscriptionBuilder watch(int member, Selector selector) {
        return members.data(member)
                .watch(CONFIG, PathPattern.parse("/d/*"))
                .group("g")
                .selector(selector);
    }

    private ListenerRegistration owner(int member) {
        ListenerRegistration registration = watch(member, Selectors.owner("/id"))
                .onHandover(handover -> note(member, handover, "y"))
                .to(event -> log.add(member + " has " + versionIn(event)));
        join(registration.spread());
        return registration;
    }

    private ListenerRegistration exclusive(int member) {
        return members.host(member)
                .client()
                .subscribe("t")
                .group("g")
                .selector(Selectors.exclusive())
                .onActivation(activation(member))
                .to(event -> {});
    }

    private ActivationListener activation(int member) {
        return new ActivationListener() {
            @Override
            public void onActivated(long token) {
                log.add(member + " is active");
                tokens.put(member, token);
            }

            @Override
            public void onDeactivated() {
                log.add(member + " is not");
            }
        };
    }

    private CompletionStage<Commit> commitWith(int member, long token) {
        return members.data(member)
                .newTransaction()
                .requireToken(token)
                .put(CONFIG, path("/fenced"), token)
                .commit();
    }

    private void note(int member, Handover handover, Object key) {
        if (handover.gains(key)) {
            log.add(member + " gains");
        }
    }

    private static Object versionIn(DataChangeEvent event) {
        return Stream.concat(event.created().values().stream(), event.updated().values().stream())
                .filter(Map.class::isInstance)
                .map(node -> ((Map<?, ?>) node).get("version"))
                .findFirst()
                .orElseThrow();
    }
}
