package io.belfry.monitor;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.belfry.api.JsonNotification;
import io.belfry.api.NotificationListener;
import io.belfry.api.Overflow;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Account;
import io.belfry.api.admin.LinkView;
import io.belfry.api.admin.Trouble;
import io.belfry.api.admin.Trouble.Kind;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.SettingsRefusal;
import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.internal.Observation;
import io.belfry.monitor.internal.Parts;
import io.belfry.runtime.internal.ThreadPlatform;
import io.belfry.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What {@code node-1} makes of three real brokers without a shard. */
@Timeout(120)
class BrokerHealthTest {
    private final TestCluster cluster = TestCluster.of(3, Map.of("slow.after.millis", 100));
    private final Monitor monitor = new Monitor(
            () -> new Parts(Optional.of(cluster.node(1).view()), List::of, Optional.empty(), false, List.of()));
    private final Semaphore turns = new Semaphore(0);
    private final NotificationListener<JsonNotification> waiting = event -> turns.acquireUninterruptibly();

    @AfterEach
    void stop() {
        turns.release(1_000_000);
        cluster.close();
    }

    @Test
    void anUnreachableMemberIsNamedUntilItIsBackAndLeavesThisOneReady() {
        assertThat(troubles()).isEmpty();

        cluster.node(3).crash();
        assertThat(troubles())
                .extracting(Trouble::kind, Trouble::subject)
                .containsExactly(tuple(Kind.UNREACHABLE, "node-3"));
        assertThat(monitor.isReady()).isTrue();

        cluster.node(3).start();
        cluster.await("health", () -> troubles().isEmpty());
    }

    @Test
    void aFrozenMemberIsNamedBeforeItsProviderGivesItUpAndWatchersShareOneLook() {
        cluster.node(2).freeze();

        var first = monitor.observe().orElseThrow();
        var second = monitor.observe().orElseThrow();

        assertThat(troubles())
                .extracting(Trouble::kind, Trouble::subject)
                .containsExactly(tuple(Kind.SILENT, "node-2"));
        assertThat(cluster.await(first)).isSameAs(cluster.await(second));
        cluster.heal();
    }

    /** The one that sheds keeps dropping, which is no progress; the one that throws keeps failing, which is. */
    @Test
    void listenersThatFinishNothingAreBlockedThoughNoQueueIsSlowAndAreNotOnceTheyGoOn() {
        listen(on(2, "stuck"), waiting);
        listen(on(3, "shedding").overflow(Overflow.DROP_OLDEST).capacity(16), waiting);
        listen(on(3, "throwing"), event -> {
            throw new IllegalStateException("planted");
        });
        listen(on(1, "keeping-up"), event -> {});

        eventually().untilAsserted(() -> {
            publish(1);
            List<Trouble> troubles = troubles();
            assertThat(troubles)
                    .extracting(Trouble::kind, Trouble::subject, Trouble::member)
                    .containsExactly(tuple(Kind.BLOCKED, "shedding", "node-3"), tuple(Kind.BLOCKED, "stuck", "node-2"));
            assertThat(troubles.get(1).cause()).startsWith("The listener of stuck on node-2 has been blocked for ");
        });

        turns.release(1_000_000);
        cluster.settle();
        assertThat(troubles()).isEmpty();
    }

    @Test
    void aSlowListenerIsNamedUntilItCatchesUpAndItsDropsAreThenNoTrouble() {
        listen(on(2, "audit").capacity(16), waiting);
        publish(100);

        cluster.await("a slow listener", () -> {
            turns.release();
            publish(2);
            return troubles().stream()
                    .anyMatch(each -> each.kind() == Kind.SLOW && each.cause().contains("audit on node-2 is slow"));
        });

        turns.release(1_000_000);
        cluster.settle();
        cluster.await("health", () -> troubles().isEmpty());
        assertThat(observe()
                        .subscriptions()
                        .get(0)
                        .account()
                        .map(Account::dropped)
                        .orElseThrow())
                .isNotEmpty();
    }

    @Test
    void eachLinkCountsTheEventsThatCrossedItOnce() {
        listen(on(2, "a"), event -> {});
        listen(on(2, "b"), event -> {});
        publish(7);
        cluster.node(3).broker().publish(JsonNotification.of("t", Map.of()));
        cluster.settle();

        var reports = observe().reports();

        assertThat(reports.get("node-1").links())
                .extracting(LinkView::to, LinkView::events, link -> link.bytes() > 0)
                .containsExactly(tuple("node-2", 7L, true), tuple("node-3", 0L, false));
        assertThat(reports.get("node-3").links()).map(LinkView::events).containsExactly(0L, 1L);
    }

    @Test
    void aMemberWithoutItsBrokerOrItsInstalledShardIsNeitherHealthyNorReady() {
        var empty = new Monitor(() -> new Parts(Optional.empty(), List::of, Optional.empty(), false, List.of()));
        var shardless = new Monitor(
                () -> new Parts(Optional.of(cluster.node(1).view()), List::of, Optional.empty(), true, List.of()));

        assertThat(cluster.await(empty.troubles())).map(Trouble::kind).containsExactly(Kind.BROKER);
        assertThat(cluster.await(shardless.troubles())).map(Trouble::kind).containsExactly(Kind.SHARD);
        assertThat(List.of(empty, shardless)).noneMatch(Monitor::isReady);
    }

    @Test
    void aBrokerWithoutAProviderIsReadyOnlyIfItIsMeantToBeAlone() {
        var platform = new ThreadPlatform();
        try (var broker = NotificationBrokerImpl.start(Settings.DEFAULTS, platform, 1)) {
            var alone = new Monitor(
                    () -> new Parts(Optional.of(broker.view()), List::of, Optional.empty(), false, List.of()));
            assertThat(alone.isReady()).isTrue();

            broker.showRefusedSettings("The settings were refused.");

            assertThat(alone.isReady()).isFalse();
            assertThat(cluster.await(alone.troubles()))
                    .map(Trouble::cause)
                    .containsExactly("node-1: The settings were refused.");
        } finally {
            platform.close();
        }
    }

    @Test
    void theProblemOfAnotherPartIsATroubleUntilItIsMended() {
        var settings = new SettingsRefusal("io.belfry.http");
        var withPart = new Monitor(() ->
                new Parts(Optional.of(cluster.node(1).view()), List::of, Optional.empty(), false, List.of(settings)));

        settings.refuse(new IllegalArgumentException("key.a.rights is wrong."));
        assertThat(cluster.await(withPart.troubles()))
                .extracting(Trouble::kind, Trouble::cause)
                .containsExactly(
                        tuple(
                                Kind.PART,
                                "node-1: The settings of io.belfry.http were refused, and none of them applied: key.a.rights is wrong."));

        settings.accept();
        assertThat(cluster.await(withPart.troubles())).isEmpty();
    }

    @Test
    void aMemoryBudgetThatRunsShortIsNamedWithItsLargestHolder() {
        cluster.node(1).set("memory.max.bytes", 4 << 20);
        for (int type = 0; type < 6; type++) {
            listen(cluster.node(1).broker().subscribe("t" + type).group("g" + type), waiting);
            for (int n = 0; n < (type == 0 ? 200 : 80); n++) {
                cluster.node(1).broker().offer(JsonNotification.of("t" + type, Map.of("text", "x".repeat(10_000))));
            }
        }

        assertThat(troubles())
                .filteredOn(each -> each.kind() == Kind.MEMORY)
                .singleElement()
                .satisfies(trouble -> {
                    assertThat(trouble.cause()).contains("of its memory budget of 4.0 MiB");
                    assertThat(trouble.advice()).startsWith("Most is held by: subscription node-1:1 of g0 (");
                });
    }

    @Test
    void aHandoverThatTakesLongIsNamedWithWhatItWaitsFor() {
        try (TestCluster virtual = TestCluster.simulated(2, 1, Map.of())) {
            var first = new Monitor(
                    () -> new Parts(Optional.of(virtual.node(1).view()), List::of, Optional.empty(), false, List.of()));
            virtual.node(2).freeze();
            virtual.node(1)
                    .broker()
                    .subscribe("t")
                    .group("repair")
                    .selector(Selectors.byKey("/n"))
                    .to(event -> {});
            assertThat(virtual.await(first.troubles())).noneMatch(trouble -> trouble.kind() == Kind.HANDOVER);

            virtual.pass(Duration.ofSeconds(14));

            assertThat(virtual.await(first.troubles()))
                    .filteredOn(trouble -> trouble.kind() == Kind.HANDOVER)
                    .singleElement()
                    .extracting(Trouble::cause)
                    .asString()
                    .contains("repair", "node-2 to hand over");
        }
    }

    private SubscriptionBuilder<JsonNotification> on(int member, String group) {
        return cluster.node(member).broker().subscribe("t").group(group).selector(Selectors.all());
    }

    private void listen(
            SubscriptionBuilder<JsonNotification> builder, NotificationListener<JsonNotification> listener) {
        cluster.await(builder.to(listener).spread());
    }

    private void publish(int count) {
        for (int n = 0; n < count; n++) {
            cluster.node(1).broker().publish(JsonNotification.of("t", Map.of("n", n)));
        }
    }

    private List<Trouble> troubles() {
        return cluster.await(monitor.troubles());
    }

    private Observation observe() {
        return cluster.await(monitor.observe().orElseThrow());
    }
}
