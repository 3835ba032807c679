package io.belfry.shell.data;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.DataSubscriptionBuilder;
import io.belfry.api.data.ShardAdmin;
import io.belfry.shell.listening.ConsoleSubscriptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** The data broker, which is a feature of its own and may come and go. Safe for any thread. */
@Component(service = ConsoleData.class, immediate = true)
public final class ConsoleData {
    private static final String ABSENT =
            "The data broker is not running. Run feature:install belfry-data, or see the log.";

    /** Longer than an election. */
    private static final Duration LEADERLESS_PATIENCE = Duration.ofSeconds(10);

    private final ConsoleSubscriptions subscriptions;
    private final Set<String> watches = ConcurrentHashMap.newKeySet();
    private volatile @Nullable DataBroker broker;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable ShardAdmin admin;

    /** Keeps its watches among the given subscriptions. */
    @Activate
    public ConsoleData(@Reference ConsoleSubscriptions subscriptions) {
        this.subscriptions = subscriptions;
    }

    /** Takes the service. */
    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public void bindBroker(DataBroker service) {
        broker = service;
    }

    void unbindBroker(DataBroker service) {
        if (service.equals(broker)) {
            broker = null;
            watches.forEach(subscriptions::close);
            watches.clear();
        }
    }

    /** Throws if there is none. */
    public DataBroker broker() {
        return present(broker);
    }

    /** This member's replica as it is, or else the trees with every acknowledged commit. */
    public DataSnapshot snapshot(boolean local) throws InterruptedException, ExecutionException {
        return local
                ? broker().localSnapshot()
                : broker().snapshot().toCompletableFuture().get();
    }

    /** Throws if there is none. */
    public ShardAdmin admin() {
        return present(admin);
    }

    /** For a completer: none if there is no data broker. */
    public Stream<String> shardNames() {
        return Stream.ofNullable(admin)
                .flatMap(service -> service.shards().stream())
                .map(ShardView::name);
    }

    /**
     * Subscribes a file, and returns the id once the subscription is in force. If the shard is still not ready after ten seconds, it
     * says so and returns early; the subscription stays.
     */
    public String watch(DataSubscriptionBuilder builder, Path file, Consumer<String> notes)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        String id = subscriptions.toFile(file, lines -> builder.to(event -> lines.append(lineOf(event))), () -> {
            boolean leaderless = System.nanoTime() - start > LEADERLESS_PATIENCE.toNanos()
                    && !admin().shards().get(0).isReady();
            if (leaderless) {
                notes.accept("The shard is not ready here. The watch begins when it is; see belfry:shards.");
            }
            return leaderless;
        });
        watches.retainAll(subscriptions.ids());
        watches.add(id);
        return id;
    }

    /** Made of views, since a change may have more paths than would fit the heap as copies. */
    private static Map<String, Object> lineOf(DataChangeEvent event) {
        Map<String, Object> line = new LinkedHashMap<>();
        line.put("revision", event.revision());
        line.put("initial", event.isInitial());
        line.put("created", byPointer(event.created()));
        line.put("updated", byPointer(event.updated()));
        line.put("removed", view(event.removed(), DataPath::toString));
        line.put("original", byPointer(event.original()));
        return line;
    }

    private static Map<String, @Nullable Object> byPointer(Map<DataPath, @Nullable Object> nodes) {
        return new AbstractMap<>() {
            @Override
            public Set<Map.Entry<String, @Nullable Object>> entrySet() {
                return view(
                        nodes.entrySet(),
                        node -> new AbstractMap.SimpleImmutableEntry<String, @Nullable Object>(
                                node.getKey().toString(), node.getValue()));
            }
        };
    }

    private static <F, T> Set<T> view(Set<F> items, Function<F, T> oneToOne) {
        return new AbstractSet<>() {
            @Override
            public Iterator<T> iterator() {
                return items.stream().map(oneToOne).iterator();
            }

            @Override
            public int size() {
                return items.size();
            }
        };
    }

    private static <T> T present(@Nullable T service) {
        if (service == null) {
            throw new IllegalStateException(ABSENT);
        }
        return service;
    }
}
