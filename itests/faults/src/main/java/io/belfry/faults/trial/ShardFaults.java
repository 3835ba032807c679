package io.belfry.faults.trial;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.belfry.cluster.ClusterException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What an operator does to the shards while they are in use. */
record ShardFaults(InjectedFault injected) {
    private record Move(String shard, int from, int to) {}

    void move() {
        Move move = choose();
        strike(move, "");
        injected.insist(injected.others.get(0), commandFor(move));
    }

    /** Kills one or both ends, and perhaps the node that was told, as soon as the move is stored. It must end all the same. */
    void breakMove() {
        Move move = choose();
        int told = injected.victim;
        List<Integer> killed = new ArrayList<>(
                List.of(List.of(move.from()), List.of(move.to()), List.of(move.from(), move.to()), injected.all)
                        .get(injected.random.nextInt(4)));
        strike(move, ", and " + (killed.equals(injected.all) ? "all" : injected.names(killed)) + " killed");
        CompletableFuture<?> call = CompletableFuture.runAsync(
                () -> injected.trialCluster.node(told).exec(commandFor(move)));
        // Closely, since a move of so little data takes about two seconds.
        while (!call.isDone() && find(move.shard()).path("move").isNull()) {
            Thread.onSpinWait();
        }
        if (call.isCompletedExceptionally()) {
            injected.insist(told, commandFor(move));
        }
        injected.pass(0, 1000);
        injected.kill(killed);
        injected.pass(0, 6000);
        injected.start(killed);
        injected.coordinator.awaitThat(
                "No progress: the move of " + move.shard() + " does not end", () -> hasEnded(move));
    }

    /** The node then gets its share back. */
    void drain() {
        String member = injected.trialCluster.member(injected.victim);
        injected.strike(List.of(injected.victim), "");
        injected.insist(injected.others.get(0), "belfry:shard-drain " + member);
        injected.pass(500, 3000);
        injected.insist(injected.others.get(1), "belfry:voter-add " + member);
    }

    private void strike(Move move, String more) {
        injected.strike(List.of(move.from(), move.to()), move.shard() + more);
    }

    private String commandFor(Move move) {
        return "belfry:shard-move " + move.shard() + " " + injected.trialCluster.member(move.from()) + " "
                + injected.trialCluster.member(move.to());
    }

    private Move choose() {
        JsonNode all = shards();
        JsonNode shard = all.get(injected.random.nextInt(1, all.size()));
        List<Integer> nodes = injected.victimFirst();
        return new Move(
                shard.path("name").asText(),
                nodes.stream().filter(node -> votes(shard, node)).findFirst().orElseThrow(),
                nodes.stream().filter(node -> !votes(shard, node)).findFirst().orElseThrow());
    }

    private boolean hasEnded(Move move) {
        try {
            JsonNode shard = find(move.shard());
            return shard.path("move").isNull() && votes(shard, move.to()) && !votes(shard, move.from());
        } catch (ClusterException starting) {
            return false;
        }
    }

    private boolean votes(JsonNode shard, int node) {
        return shard.path("voters")
                .valueStream()
                .anyMatch(voter -> voter.asText().equals(injected.trialCluster.member(node)));
    }

    private JsonNode find(String shard) {
        return shards().valueStream()
                .filter(each -> each.path("name").asText().equals(shard))
                .findAny()
                .orElse(MissingNode.getInstance());
    }

    private JsonNode shards() {
        try {
            return new ObjectMapper()
                    .readTree(injected.trialCluster.node(injected.victim).exec("belfry:shards --json"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
