package io.belfry.monitor.web;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.admin.Counter;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsTest extends MonitorFixture {
    @Test
    void aGroupsInstancesAreOneSeriesWhoseTotalsDoNotFallWhenOneCloses() {
        ListenerRegistration first = listen("audit", event -> {});
        listen("audit", event -> {});
        publish();
        awaitLines(
                "belfry_group_instances{group=\"audit\",member=\"node-1\",type=\"t\"} 2.0",
                "belfry_group_delivered_total{group=\"audit\",member=\"node-1\",type=\"t\"} 2.0");

        first.close();
        publish();

        awaitLines("belfry_group_delivered_total{group=\"audit\",member=\"node-1\",type=\"t\"} 3.0");
    }

    @Test
    void groupsPastTheBoundAreSummedAndTakeNoSeriesFromThoseThatHaveOne() {
        ListenerRegistration seated = listen("z", event -> {});
        assertThat(scrape()).contains("belfry_groups_unnamed{member=\"node-1\"} 0.0");
        IntStream.range(0, 204).forEach(n -> listen("a" + n, event -> {}));
        publish();

        awaitLines(
                "belfry_groups_unnamed{member=\"node-1\"} 5.0",
                "belfry_group_delivered_total{group=\"(other)\",member=\"node-1\",type=\"\"} 5.0",
                "belfry_group_delivered_total{group=\"z\",member=\"node-1\",type=\"t\"} 1.0");
        assertThat(scrape())
                .filteredOn(line -> line.startsWith("belfry_group_backlog"))
                .hasSize(201);

        seated.close();
        awaitLines(
                "belfry_groups_unnamed{member=\"node-1\"} 4.0",
                "belfry_group_delivered_total{group=\"(other)\",member=\"node-1\",type=\"\"} 5.0");
        assertThat(scrape()).noneMatch(line -> line.contains("group=\"z\""));
    }

    @Test
    void topicsPastTheBoundAreSummed() {
        IntStream.range(0, 203)
                .mapToObj(n -> cluster.topics(1)
                        .create("t" + n, Map.of())
                        .thenCompose(made -> cluster.topics(1).push(made.name(), Message.of("one"))))
                .toList()
                .forEach(stage -> join(stage));

        awaitLines(
                "belfry_topics_unnamed{member=\"node-1\"} 3.0",
                "belfry_topic_visible{member=\"node-1\",topic=\"(other)\"} 3.0",
                "belfry_topic_pushed_total{member=\"node-1\",topic=\"t0\"} 1.0");
    }

    @Test
    void eachConsumersLagIsShownAndHealthNamesTheOneThatFillsItsTopic() {
        join(cluster.topics(1).create("usage", Map.of("QuotaBytes", "1024")));
        join(cluster.topics(1).createConsumer("usage", "billing", ConsumerOptions.defaults()));
        join(cluster.topics(1).push("usage", Message.of("x".repeat(900))));
        join(cluster.topics(1).purge("usage"));

        awaitLines(
                "belfry_consumer_lag{consumer=\"billing\",member=\"node-1\",topic=\"usage\"} 1.0",
                "belfry_consumer_lag{consumer=\"usage\",member=\"node-1\",topic=\"usage\"} 0.0");
        assertThat(get("/belfry/health").body()).contains("Its consumer billing holds it there, with a lag of 1");
    }

    @Test
    void aNameStaysInsideItsLabel() {
        listen("a\"} 1 \\ {\u00e9", event -> {});

        assertThat(scrape())
                .contains("belfry_group_instances{group=\"a\\\"} 1 \\\\ {\u00e9\",member=\"node-1\",type=\"t\"} 1.0");
    }

    @Test
    void theManualListsExactlyTheMetricsAndTheRulesUseNoOther() throws Exception {
        listen("throwing", event -> {
            throw new IllegalStateException("planted");
        });
        var gate = new CompletableFuture<Void>();
        listen("holding", event -> gate.join());
        publish();
        failToPush();
        parts.add(new Bridge(true, Map.of("fans:stalled", Map.of("sent", 3L)), List.of()));
        awaitLines(
                "belfry_group_dropped_total{group=\"throwing\",member=\"node-1\",reason=\"listener-failed\",type=\"t\"} 1.0",
                "belfry_topic_push_failing{member=\"node-1\",topic=\"hook\"} 1.0",
                "belfry_trouble{at=\"node-1\",kind=\"push\",member=\"node-1\",subject=\"hook\"} 1.0",
                "belfry_healthy{member=\"node-1\"} 0.0");
        String manual = Files.readString(Path.of("../../../docs/reference/metrics.md"));
        String rules = get("/belfry/assets/belfry-alerts.yml").body();

        Set<String> served = found("# TYPE (\\w+)", String.join("\n", scrape()));
        gate.complete(null);

        assertThat(found("`(belfry_\\w+)`", manual)).isEqualTo(served);
        assertThat(found("(belfry_\\w+)", rules)).isNotEmpty().isSubsetOf(served);
        assertThat(found("`(Belfry\\w+)`", manual)).isEqualTo(found("alert: (\\w+)", rules));
        assertThat(scrape())
                .filteredOn(line -> line.startsWith("belfry_dropped_total"))
                .hasSameSizeAs(
                        Stream.of(Counter.values()).filter(Counter::isDrop).toList());
    }

    private static Set<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private void awaitLines(String... lines) {
        eventually().untilAsserted(() -> assertThat(scrape()).contains(lines));
    }

    private List<String> scrape() {
        return get("/belfry/metrics").body().lines().toList();
    }
}
