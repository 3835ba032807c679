package io.belfry.node.bucket;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.BucketView;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.impl.internal.ClusterState;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.managed.BundleScope;
import io.belfry.topic.managed.Declarations;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.TopicResult;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The bucket service of one member, as one bundle sees it. */
public record BucketClient(TopicProposer proposer, BucketMachine machine, Declarations declarations, BundleScope scope)
        implements BucketService {
    private static final int MAX_BINDINGS = 100;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.:-]{1,255}");

    @Override
    public CompletionStage<Void> name(String bucket, LogicalDatastoreType store, DataPath path) {
        return TopicProposer.attempt(() -> submit(naming(bucket, store, path)).thenAccept(nothing -> {}));
    }

    @Override
    public CompletionStage<Void> declare(
            String bucket, LogicalDatastoreType store, DataPath path, List<BucketBinding> bindings) {
        List<BucketBinding> wanted = List.copyOf(bindings);
        return declarations.add(
                scope,
                new Declarations.Wish(
                        "the bucket " + bucket,
                        Declarations.checked(() -> {
                            byte[] naming = naming(bucket, store, path).toBytes();
                            byte[] binding = binding(bucket, wanted, false).toBytes();
                            byte[] raising = new TreeCommand.RaiseLevel(ClusterState.LEVEL).encode();
                            byte[] nothing = new DefinitionCommands.Tick().encode();
                            return List.<Supplier<Optional<byte[]>>>of(
                                    () -> Optional.of(naming),
                                    () -> Optional.of(canRaiseLevel() ? raising : nothing),
                                    () -> Optional.of(
                                            !needsLevel(wanted)
                                                            || proposer.host().isAtLevel()
                                                            || canRaiseLevel()
                                                    ? binding
                                                    : nothing));
                        }),
                        () -> name(bucket, store, path).thenCompose(named -> bind(bucket, wanted, false))),
                null);
    }

    @Override
    public CompletionStage<Boolean> forget(String bucket) {
        return TopicProposer.attempt(
                () -> submit(new BucketCommands.Forget(existing(bucket))).thenApply(was -> was[0] == 1));
    }

    @Override
    public CompletionStage<BucketView> bucket(String bucket) {
        return TopicProposer.attempt(() -> {
            existing(bucket);
            return proposer.latest(state -> machine.buckets().require(bucket, machine.trees()));
        });
    }

    @Override
    public CompletionStage<List<BucketView>> buckets() {
        return TopicProposer.attempt(
                () -> proposer.latest(state -> List.copyOf(machine.buckets().all())));
    }

    @Override
    public CompletionStage<Void> setBindings(String bucket, List<BucketBinding> bindings) {
        return bind(bucket, List.copyOf(bindings), true);
    }

    @Override
    public CompletionStage<Void> bind(String bucket, BucketBinding binding) {
        return bind(bucket, List.of(binding), false);
    }

    @Override
    public CompletionStage<Boolean> unbind(String bucket, String id) {
        return TopicProposer.attempt(() -> submit(new BucketCommands.Unbind(existing(bucket), BucketRule.checkId(id)))
                .thenApply(was -> was[0] == 1));
    }

    private CompletionStage<Void> bind(String bucket, List<BucketBinding> bindings, boolean alone) {
        return TopicProposer.attempt(() -> {
            BucketCommands.Bind command = binding(bucket, bindings, alone);
            return (needsLevel(bindings) || (canRaiseLevel() && !proposer.log().isBlank())
                            ? proposer.reachLevel().thenCompose(reached -> submit(command))
                            : submit(command))
                    .thenAccept(nothing -> {});
        });
    }

    /** Throws a {@link QueueException} that names what is wrong. */
    public static BucketCommands.Name naming(String bucket, LogicalDatastoreType store, DataPath path) {
        if (path.steps().contains(PathPattern.ANY)) {
            throw TopicChecks.invalid("A bucket is one node, so its path cannot have a *.");
        }
        return new BucketCommands.Name(
                new Bucket(named(bucket, Reason.INVALID), requireNonNull(store), path, true, List.of()));
    }

    /** Throws a {@link QueueException} that names what is wrong. */
    public static BucketCommands.Bind binding(String bucket, List<BucketBinding> bindings, boolean alone) {
        if (bindings.size() > MAX_BINDINGS) {
            throw new QueueException(Reason.LIMIT, "A bucket has at most " + MAX_BINDINGS + " bindings.");
        }
        Set<String> ids = new HashSet<>();
        for (BucketBinding binding : bindings) {
            TopicChecks.topic(binding.topic());
            if (!ids.add(binding.id())) {
                throw TopicChecks.invalid("Two bindings have the id " + TopicChecks.shown(binding.id()) + ".");
            }
        }
        return new BucketCommands.Bind(
                existing(bucket), alone, bindings.stream().map(BucketRule::of).toList());
    }

    private CompletableFuture<long[]> submit(BucketCommands.BucketCommand command) {
        Supplier<CompletableFuture<byte[]>> proposing =
                () -> proposer.log().propose(command.toBytes(), proposer.deadline());
        return command instanceof BucketCommands.Name
                ? proposing.get().thenApply(TopicResult::numbersOf)
                : proposer.unlessBlank(
                        () -> BucketMachine.answer(command, new Buckets(), Trees.EMPTY, topic -> {}), proposing);
    }

    /** A new cluster's leader may not have got to that yet, and the first records should look like all later ones. */
    private boolean canRaiseLevel() {
        return !proposer.host().isAtLevel() && proposer.host().whyNotAtLevel().isEmpty();
    }

    /** Members of earlier releases could not read these. */
    private static boolean needsLevel(List<BucketBinding> bindings) {
        return bindings.stream().anyMatch(BucketBinding::isQueue);
    }

    private static String existing(String bucket) {
        return named(bucket, Reason.NO_SUCH_BUCKET);
    }

    private static String named(String bucket, Reason otherwise) {
        if (!NAME.matcher(bucket).matches()) {
            throw new QueueException(
                    otherwise,
                    TopicChecks.shown(bucket)
                            + " is not a bucket's name, which has 1 to 255 letters, digits, -, _, . and :."
                            + " Give the path such a name with belfry:bucket-name.");
        }
        return bucket;
    }
}
