package io.belfry.node.trees;

import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.belfry.api.Selector;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataException;
import io.belfry.api.data.PathPattern;
import io.belfry.node.DataSettings;
import io.belfry.testkit.storage.Replicas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionFactory;

/** Real data brokers in this JVM. */
final class Members extends Replicas<Members> {
    private final Path base;
    private final Map<String, Object> settings;

    Members(Path base, int size, Map<String, ?> settings) {
        super(base, size, Map.of("listener.attempts", 2));
        this.base = base;
        this.settings = new ConcurrentHashMap<>(settings);
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    static <T> T join(CompletionStage<T> stage) {
        return stage.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
    }

    static DataException failureOf(CompletionStage<?> stage) {
        return (DataException) catchThrowable(() -> join(stage)).getCause();
    }

    void moveAway(int number) throws IOException {
        Files.move(folder(number), base.resolve("moved-" + UUID.randomUUID()));
    }

    int keptGroups(int number) {
        return (int) replica(number).machine().trees().backlogs().all().values().stream()
                .filter(backlog -> !backlog.lapsed())
                .count();
    }

    long put(int number, String pointer, Object value) {
        return join(data(number)
                        .newTransaction()
                        .put(CONFIG, path(pointer), value)
                        .commit())
                .revision();
    }

    Object get(int number, String pointer) {
        return join(data(number).read(CONFIG, path(pointer))).orElse(null);
    }

    /** Registers a listener, and returns its events once it is in force. */
    List<DataChangeEvent> watch(int number, String pattern, Selector selector) {
        List<DataChangeEvent> heard = new CopyOnWriteArrayList<>();
        join(data(number)
                .watch(CONFIG, PathPattern.parse(pattern))
                .group("g")
                .selector(selector)
                .to(heard::add)
                .spread());
        return heard;
    }

    /** Changes the settings of one member's data broker, which runs. */
    void set(int number, String key, Object value) {
        Map<String, Object> next = new HashMap<>(settings);
        next.put(key, value);
        replica(number)
                .apply(DataSettings.parse(next, folder(number).getParent().getParent()));
    }

    /** From now on each member starts with this setting. */
    void setAtStart(String key, Object value) {
        settings.put(key, value);
    }

    int level(int number) {
        return replica(number).machine().trees().level();
    }

    void awaitProblem(int number, String... fragments) {
        eventually()
                .untilAsserted(() ->
                        assertThat(String.join(" ", shard(number).problems())).contains(fragments));
    }

    @Override
    protected Map<String, ?> settings() {
        return settings;
    }

    @Override
    protected Members self() {
        return this;
    }
}
