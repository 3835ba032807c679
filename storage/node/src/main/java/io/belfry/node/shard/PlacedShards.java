package io.belfry.node.shard;

import io.belfry.api.admin.ShardView;
import io.belfry.log.internal.LogSettings;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.topic.TopicBroker;
import io.belfry.topic.access.TopicHost;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.routing.ShardAccess;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One member's part in the shards that the catalogue places. Safe for any thread. */
public final class PlacedShards implements AutoCloseable {
    private final ShardContext context;
    private final KnownShards known;
    private final LocalReplicas local;
    private final ShardDirectory directory;
    private final ShardClients clients;
    private final ShardSteward steward;
    private final ShardOperations operations;
    private final TopicBroker topics;
    private final PeriodicTask task;

    /**
     * To be made before the default shard's log starts.
     *
     * @param topicHost for the topics of placed shards
     * @param broker makes this member's topics, given the way to their shards
     */
    public PlacedShards(ShardContext context, TopicHost topicHost, Function<ShardAccess, TopicBroker> broker) {
        this.context = context;
        task = new PeriodicTask(context.platform(), this::step);
        known = new KnownShards(context.home().machine());
        context.home().machine().observe(known);
        local = new LocalReplicas(context, known, topicHost);
        directory = new ShardDirectory(context, known, local);
        clients = new ShardClients(context, known, local, directory);
        steward = new ShardSteward(context, known, local, directory);
        operations = new ShardOperations(context, known, directory, task::wake);
        topics = broker.apply(clients);
    }

    public void start() {
        context.host().serve(request -> ShardRequest.serve(request, local));
        known.onChange(task::wake);
        context.home().log().onLeadershipChange(task::wake);
        directory.start();
        task.start();
    }

    public TopicBroker topics() {
        return topics;
    }

    public ShardOperations operations() {
        return operations;
    }

    /** The members that hold a placed shard, or are about to. */
    public List<String> replicasOf(String shard) {
        return known.find(shard).map(Shard::replicas).orElse(List.of());
    }

    public boolean isEmpty() {
        return known.all().isEmpty();
    }

    /** Every shard, with these problems among the default one's. */
    public List<ShardView> views(List<String> problems) {
        ReplicaReport home = new ShardReplica(LogSettings.DEFAULT_SHARD, 0, topics.home()).report(problems);
        String self = context.self();
        return Stream.concat(
                        Stream.of(ShardOverview.ofDefault(home, topicsOn(LogSettings.DEFAULT_SHARD))),
                        known.all().stream()
                                .map(shard -> ShardOverview.of(shard, topicsOn(shard.name()), self, directory)))
                .toList();
    }

    @Override
    public void close() {
        task.close();
        directory.close();
        operations.close();
        clients.close();
        local.close();
    }

    private int topicsOn(String shard) {
        return context.home().machine().look(state -> state.catalogue().topicsOn(shard));
    }

    private boolean step() {
        clients.sweep();
        boolean leaving = local.step(topics, directory);
        steward.step();
        return operations.step() || leaving || known.all().stream().anyMatch(shard -> !shard.isFounded());
    }
}
