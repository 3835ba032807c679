package io.belfry.shell.commands;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Counter;
import io.belfry.shell.TestConsole;
import io.belfry.shell.listening.ConsoleSubscriptions;
import io.belfry.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two real brokers, with the console on {@code node-1}. */
@Timeout(120)
abstract class OnTwoMembers {
    @TempDir
    Path folder;

    TestCluster cluster;
    ConsoleSubscriptions subscriptions;
    TestConsole console;

    /** A generous limit: it only ends a test that has failed. */
    @BeforeAll
    static void bePatient() {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    }

    @BeforeEach
    void start() {
        cluster = TestCluster.of(2, Map.of("event.max.bytes", 4096));
        subscriptions = new ConsoleSubscriptions(cluster.node(1).broker());
        console = new TestConsole(folder)
                .with(
                        List.of(
                                MembersCommand.class,
                                SubscriptionsCommand.class,
                                StatsCommand.class,
                                PublishCommand.class,
                                SubscribeCommand.class,
                                UnsubscribeCommand.class,
                                ClaimCommand.class,
                                ReleaseCommand.class,
                                ClaimsCommand.class,
                                OwnersCommand.class,
                                TailCommand.class,
                                ExplainCommand.class),
                        cluster.node(1).broker(),
                        cluster.node(1).view(),
                        subscriptions);
    }

    @AfterEach
    void stop() {
        console.close();
        subscriptions.close();
        cluster.close();
    }

    /** Starts an application's subscription to all events of the type {@code t}. */
    SubscriptionBuilder<JsonNotification> applicationOn(int member, String group) {
        return cluster.node(member).broker().subscribe("t").group(group).selector(Selectors.all());
    }

    String spread(ListenerRegistration registration) {
        cluster.await(registration.spread());
        return registration.id();
    }

    /** Writes {@code events.jsonl} with numbered events of the type {@code t}, and then some other lines. */
    void writeEvents(int count, String... more) throws IOException {
        Stream<String> events =
                IntStream.range(0, count).mapToObj(n -> "{\"event_type\":\"t\",\"payload\":{\"n\":" + n + "}}");
        Files.write(
                folder.resolve("events.jsonl"),
                Stream.concat(events, Stream.of(more)).toList());
    }

    long published() {
        return cluster.node(1).view().counters().get(Counter.PUBLISHED);
    }
}
