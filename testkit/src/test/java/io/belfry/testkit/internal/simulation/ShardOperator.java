package io.belfry.testkit.internal.simulation;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataException;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.log.internal.StateMachine;
import io.belfry.node.ShardMachine;
import io.belfry.node.StorageNode;
import io.belfry.testkit.internal.log.SimulatedGroup;
import io.belfry.testkit.internal.log.SimulatedShards;
import io.belfry.testkit.internal.workload.Refusals;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicMachine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/**
 * Changes the catalogue from any member without waiting: a few names of topics, consumers and shards come and go, and
 * replicas move. Afterwards every shard must be where the catalogue says, and hold exactly its definitions.
 */
final class ShardOperator {
    private final TestHosts hosts;
    private final SimulatedShards shards;
    private final Random random;
    private final Map<String, Long> counts = new TreeMap<>();

    ShardOperator(TestHosts hosts, SimulatedShards shards, Random random) {
        this.hosts = hosts;
        this.shards = shards;
        this.random = random;
    }

    /** How often each kind of change has succeeded. */
    Map<String, Long> counts() {
        return counts;
    }

    CompletionStage<?> act(StorageNode node) {
        String topic = "passing-" + random.nextInt(2);
        String consumer = "visitor-" + random.nextInt(2);
        List<ShardView> known = node.shards();
        ShardView shard = known.get(random.nextInt(known.size()));
        String from = shard.voters().get(random.nextInt(shard.voters().size()));
        String member = hosts.all().get(random.nextInt(hosts.all().size())).name();
        return switch (random.nextInt(16)) {
            case 0, 1, 2 ->
                counted(
                        "TopicDefined",
                        node.topics()
                                .create(topic, Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "" + random.nextInt(9))));
            case 3 -> counted("TopicDefined", node.topics().create(topic, Map.of(TopicAttributes.PARTITIONS, "2")));
            case 4, 5 -> counted("TopicDeleted", node.topics().delete(topic));
            case 6, 7 ->
                counted("ConsumerDefined", node.topics().createConsumer(topic, consumer, ConsumerOptions.defaults()));
            case 8 -> counted("ConsumerMoved", node.topics().seek(consumer, StartPoint.start()));
            case 9 -> counted("ConsumerDeleted", node.topics().deleteConsumer(consumer));
            case 10 ->
                random.nextBoolean()
                        ? counted("ShardCreated", node.createShard("spare", List.of()))
                        : counted("ShardDeleted", node.deleteShard("spare"));
            case 11 -> counted("Drained", node.drain(member));
            default -> counted("Moved", node.moveReplica(shard.name(), from, member));
        };
    }

    /** Waits until every move has ended, and every shard has its definitions. */
    void awaitRest(StorageNode node) {
        hosts.await(() -> "the shards to come to rest: " + node.shards(), () -> {
            boolean rests = catalogueOf(node).stream()
                    .allMatch(shard -> shard.isSettled()
                            && node.machine()
                                    .topics()
                                    .look(state -> state.catalogue()
                                            .feedOf(shard.name())
                                            .isEmpty())
                            && groupOf(shard).isCaughtUp()
                            && List.copyOf(groupOf(shard).machines().keySet()).equals(shard.replicas()));
            hosts.pass(Duration.ofMillis(rests ? 0 : 200));
            return rests;
        });
    }

    boolean hasRelayedAll() {
        return shards.groups().stream()
                .flatMap(group -> group.machines().values().stream())
                .allMatch(machine -> topicsOf(machine)
                        .look(state -> state.outboxes().all().stream()
                                .allMatch(outbox -> outbox.replay().isEmpty())));
    }

    /** What is wrong once all is at rest. */
    List<String> check(List<StorageNode> nodes) {
        StorageNode node = nodes.get(0);
        awaitRest(node);
        List<String> faults = new ArrayList<>();

        for (Shard shard : catalogueOf(node)) {
            groupOf(shard)
                    .discardedVoters()
                    .forEach(member ->
                            faults.add("Lost replica: " + member + " removed " + shard.name() + " while it voted"));
            List<String> wanted = definitionsIn(
                    node.machine().topics(), topic -> topic.shards().contains(shard.name()));
            Map<String, StateMachine> machines = groupOf(shard).machines();
            byte[] image = machines.values().iterator().next().capture().toBytes();
            machines.forEach((member, machine) -> {
                List<String> found = definitionsIn(topicsOf(machine), topic -> true);
                if (!found.equals(wanted)) {
                    faults.add("Out of step: " + shard.name() + " on " + member + " has " + found
                            + ", and the catalogue " + wanted);
                }
                if (!Arrays.equals(image, machine.capture().toBytes())) {
                    faults.add("Replicas disagree: " + shard.name() + " on " + member);
                }
            });
        }
        return faults;
    }

    /** A refusal is as good as a success here: others change the same names meanwhile. */
    private CompletionStage<?> counted(String kind, CompletionStage<?> change) {
        return change.handle((result, failure) -> {
            if (failure == null) {
                return counts.merge(kind, 1L, Long::sum);
            }
            Throwable cause = Refusals.causeOf(failure);
            if (cause instanceof QueueException || cause instanceof DataException) {
                return 0L;
            }
            throw new IllegalStateException(cause);
        });
    }

    private SimulatedGroup groupOf(Shard shard) {
        return shards.find(shard.id()).orElseThrow();
    }

    private static List<Shard> catalogueOf(StorageNode node) {
        return node.machine()
                .topics()
                .look(state -> List.copyOf(state.catalogue().shards()));
    }

    private static TopicMachine topicsOf(StateMachine machine) {
        return machine instanceof ShardMachine whole ? whole.topics() : (TopicMachine) machine;
    }

    private static List<String> definitionsIn(TopicMachine machine, Predicate<Topic> which) {
        return machine.look(state -> state.topics().stream()
                .filter(which)
                .map(topic -> topic.name() + "#" + topic.incarnation()
                        + topic.settings().attributes() + topic.bindings()
                        + topic.consumers().stream()
                                .map(each -> each.name() + "#" + each.incarnation() + each.attributes())
                                .toList())
                .toList());
    }
}
