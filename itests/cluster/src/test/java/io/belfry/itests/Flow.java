package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A steady stream of numbered events from one node, which goes on until the test ends it. */
final class Flow {
    private final int node;
    private final int from;
    private final long publishedBefore;
    private final CompletableFuture<String> output;

    /** What was published, and those of the numbers whose receipts told of a loss. */
    record Sent(List<Integer> numbers, Set<Integer> reported) {
        List<Integer> missingFrom(List<Integer> heard) {
            Set<Integer> arrived = new HashSet<>(heard);
            return numbers.stream().filter(number -> !arrived.contains(number)).toList();
        }
    }

    private Flow(int node, int from, String options) {
        this.node = node;
        this.from = from;
        publishedBefore = published();
        output = CompletableFuture.supplyAsync(
                () -> node(node).exec("probe:stream " + options + from), task -> new Thread(task).start());
        advance();
    }

    static Flow atLeastOnce(int node, int from) {
        return new Flow(node, from, "--at-least-once ");
    }

    static Flow atMostOnce(int node, int from) {
        return new Flow(node, from, "");
    }

    /** Waits for a few hundred more events, and returns the number that the stream had reached before them. */
    int advance() {
        long reached = published();
        eventually().until(() -> published() > reached + 200);
        return from + (int) (reached - publishedBefore);
    }

    /** Returns once every receipt is settled. */
    Sent end() {
        node(node).exec("probe:release");
        List<Integer> lines = output.join().lines().map(Integer::valueOf).toList();
        return new Sent(SharedNodes.numbers(from, lines.get(0)), Set.copyOf(lines.subList(1, lines.size())));
    }

    private long published() {
        return node(node).json("belfry:stats --json").required("published").asLong();
    }
}
