package io.belfry.api.queue;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Has changes to the data trees appended to topics as S3 event records, in the same step as their commit. An OSGi service,
 * with the threading and failures of {@link TopicService}.
 *
 * <p>A <em>bucket</em> is a path with a name. Each child is an object: its name is the key, its string leaves are its
 * attributes, and those of its child {@code tags} its tags. A top-level node of CONFIGURATION is a bucket by its own name.
 */
@ProviderType
public interface BucketService {
    /**
     * Gives a path a bucket's name, or moves the name there with its bindings. The path need not exist.
     *
     * @param bucket 1 to 255 letters, digits, {@code -}, {@code _}, {@code .} and {@code :}
     */
    CompletionStage<Void> name(String bucket, LogicalDatastoreType store, DataPath path);

    /**
     * Does {@link #name} and {@link #bind} in the manner of {@link TopicService#declare}. This member's later commits are recorded, if the
     * bindings' topics exist or were declared first.
     */
    CompletionStage<Void> declare(
            String bucket, LogicalDatastoreType store, DataPath path, List<BucketBinding> bindings);

    /** Forgets a bucket's name and bindings, and tells whether it had either. No data changes. */
    CompletionStage<Boolean> forget(String bucket);

    /** A bucket's path and bindings. */
    CompletionStage<BucketView> bucket(String bucket);

    /** Every bucket that has been given a name or has bindings, by name. */
    CompletionStage<List<BucketView>> buckets();

    /** Replaces all of a bucket's bindings, with at most 100. */
    CompletionStage<Void> setBindings(String bucket, List<BucketBinding> bindings);

    /** Adds a binding, in place of any with its id. */
    CompletionStage<Void> bind(String bucket, BucketBinding binding);

    /** Removes the binding with this id, and tells whether there was one. */
    CompletionStage<Boolean> unbind(String bucket, String id);
}
