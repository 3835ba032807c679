package io.belfry.queue.client;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.BucketView;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.queue.buckets.Bucket;
import io.belfry.queue.buckets.Rule;
import io.belfry.queue.state.BucketCommands;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;

/** The bucket service of one member. */
public record BucketClient(Log log) implements BucketService {
    private static final int MAX_BINDINGS = 100;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.:-]{1,255}");

    @Override
    public CompletionStage<Void> name(String bucket, LogicalDatastoreType store, DataPath path) {
        return Log.attempt(() -> {
            if (path.steps().contains(PathPattern.ANY)) {
                throw Checks.invalid("A bucket is one node, so its path cannot have a *.");
            }
            return log.submit(new BucketCommands.Name(
                            new Bucket(checked(bucket), requireNonNull(store), path, true, List.of())))
                    .thenAccept(nothing -> {});
        });
    }

    @Override
    public CompletionStage<Boolean> forget(String bucket) {
        return Log.attempt(
                () -> log.submit(new BucketCommands.Forget(existing(bucket))).thenApply(was -> was[0] == 1));
    }

    @Override
    public CompletionStage<BucketView> bucket(String bucket) {
        return Log.attempt(() -> {
            existing(bucket);
            return log.latest(
                    state -> state.buckets().require(bucket, log.host().trees().get()));
        });
    }

    @Override
    public CompletionStage<List<BucketView>> buckets() {
        return Log.attempt(() -> log.latest(state -> List.copyOf(state.buckets().all())));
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
        return Log.attempt(() -> log.submit(new BucketCommands.Unbind(existing(bucket), Rule.checkId(id)))
                .thenApply(was -> was[0] == 1));
    }

    private CompletionStage<Void> bind(String bucket, List<BucketBinding> bindings, boolean alone) {
        return Log.attempt(() -> {
            if (bindings.size() > MAX_BINDINGS) {
                throw new QueueException(Reason.LIMIT, "A bucket has at most " + MAX_BINDINGS + " bindings.");
            }
            Set<String> ids = new HashSet<>();
            for (BucketBinding binding : bindings) {
                Checks.topic(binding.topic());
                if (!ids.add(binding.id())) {
                    throw Checks.invalid("Two bindings have the id " + Checks.shown(binding.id()) + ".");
                }
            }
            return log.submit(new BucketCommands.Bind(
                            existing(bucket),
                            alone,
                            bindings.stream().map(Rule::of).toList()))
                    .thenAccept(nothing -> {});
        });
    }

    private static String checked(String bucket) {
        return named(bucket, Reason.INVALID);
    }

    private static String existing(String bucket) {
        return named(bucket, Reason.NO_SUCH_BUCKET);
    }

    private static String named(String bucket, Reason otherwise) {
        if (!NAME.matcher(bucket).matches()) {
            throw new QueueException(
                    otherwise,
                    Checks.shown(bucket) + " is not a bucket's name, which has 1 to 255 letters, digits, -, _, . and :."
                            + " Give the path such a name with belfry:bucket-name.");
        }
        return bucket;
    }
}
