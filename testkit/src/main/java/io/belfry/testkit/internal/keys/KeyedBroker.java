package io.belfry.testkit.internal.keys;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberView;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.ThreadPlatform;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.contract.Waits;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real broker on a real provider, for tests of keys. It records the word in every {@code said} event of its cluster. */
public final class KeyedBroker implements AutoCloseable {
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    private final ThreadPlatform platform = new ThreadPlatform();
    private final List<Object> heard = new CopyOnWriteArrayList<>();
    private final String name;
    private final List<String> members;
    private final NotificationBrokerImpl broker;
    private final NotificationProviderService client;

    /** Starts it, with a folder of keys or with none. */
    public KeyedBroker(String name, @Nullable Path keys, DistributedPubSubProxy provider, LoopbackMember... seats) {
        this.name = name;
        members = Stream.of(seats).map(LoopbackMember::entry).toList();
        broker = NotificationBrokerImpl.start(
                settings(name, members, keys),
                platform,
                ThreadLocalRandom.current().nextLong());
        client = broker.client("keys", KeyedBroker.class.getClassLoader());
        client.subscribe("said")
                .selector(Selectors.all())
                .to(event -> heard.add(String.valueOf(event.payload().get("word"))));
        broker.useProvider(provider);
    }

    /** Changes its keys, and returns once it reaches nobody by the old ones. Its partners must not have changed yet. */
    public void leaveFor(Path keys) {
        use(keys);
        awaitReaching();
    }

    public void use(Path keys) {
        broker.apply(settings(name, members, keys));
    }

    /** Returns once all who were chosen have heard it. */
    public Receipt say(String word) {
        return client.publish(JsonNotification.of("said", Map.of("word", word)), CONFIRMED)
                .toCompletableFuture()
                .join();
    }

    /** Publishes at most once, since a member that has not yet met the others confirms no at-least-once event. */
    public Receipt mention(String word) {
        return client.publish(JsonNotification.of("said", Map.of("word", word)), MessageProperties.defaults())
                .toCompletableFuture()
                .join();
    }

    public void awaitHeard(String word) {
        Waits.until(() -> name + " to hear " + word, () -> heard.contains(word));
    }

    public List<Object> heard() {
        return List.copyOf(heard);
    }

    public long count(Counter counter) {
        return broker.view().counters().getOrDefault(counter, 0L);
    }

    /** The other members that it counts, by name. */
    public List<String> reaches() {
        return broker.view().members().stream()
                .filter(member -> member.isReachable() && !member.isLocal())
                .map(MemberView::name)
                .toList();
    }

    public void awaitReaching(String... others) {
        Waits.until(
                () -> name + " to reach " + List.of(others) + ", and not " + reaches() + "; it has " + problems(),
                () -> reaches().equals(List.of(others)));
    }

    /** Waits for one problem that matches, and so for a refusal to have happened. */
    public void awaitProblem(String pattern) {
        Waits.until(
                () -> name + " to report " + pattern + "; it has " + problems(),
                () -> problems().stream().anyMatch(problem -> problem.matches(".*" + pattern + ".*")));
    }

    @Override
    public void close() {
        broker.abort();
        platform.close();
    }

    private List<String> problems() {
        return broker.view().problems();
    }

    private static Settings settings(String name, List<String> members, @Nullable Path keys) {
        return Settings.parse(Map.of("member.name", name, "members", members, "keys", keys == null ? "" : keys));
    }
}
