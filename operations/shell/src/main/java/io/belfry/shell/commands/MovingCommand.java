package io.belfry.shell.commands;

import io.belfry.api.admin.ShardView;
import io.belfry.shell.output.ProgressPrinter;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A command that may move replicas, which takes as long as their data does to copy. */
abstract class MovingCommand extends BelfryCommand {
    private static final long LOOK_MILLIS = 500;

    /** Waits for a change, and says meanwhile how far the moves of some shards are. */
    final void follow(CompletionStage<Void> change, Predicate<ShardView> concerned) throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(1);
        var unused = change.whenComplete((nothing, failure) -> ended.countDown());
        try (ProgressPrinter progress = new ProgressPrinter(notes(), isInteractive(), System::nanoTime)) {
            while (!ended.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                List<String> moves = data.admin().shards().stream()
                        .filter(concerned)
                        .flatMap(shard -> ShardsCommand.describeMove(shard).stream())
                        .toList();
                if (!moves.isEmpty()) {
                    progress.report(() ->
                            moves.get(0) + (moves.size() > 1 ? " " + (moves.size() - 1) + " more are moving." : ""));
                }
            }
        } catch (InterruptedException e) {
            throw new InterruptedException("Interrupted. What has begun goes on; see belfry:shards.");
        }
        answerOf(change);
    }

    static Predicate<ShardView> movesOf(String member) {
        return shard -> shard.move()
                .filter(move -> move.from().contains(member) || move.to().contains(member))
                .isPresent();
    }
}
