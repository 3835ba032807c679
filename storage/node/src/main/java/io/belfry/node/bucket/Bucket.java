package io.belfry.node.bucket;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketView;
import io.belfry.model.internal.StoredForm;
import io.belfry.tree.node.TreeCodec;
import java.util.List;
import java.util.function.Predicate;

/**
 * A bucket that the state knows of.
 *
 * @param named whether it was given its name, and so stays without bindings
 */
public record Bucket(String name, LogicalDatastoreType store, DataPath path, boolean named, List<BucketRule> rules)
        implements BucketView {
    /** A flag, so any byte but zero stands for OPERATIONAL. */
    private static final StoredForm<LogicalDatastoreType> STORE = new StoredForm<>(
            in -> in.readBoolean() ? LogicalDatastoreType.OPERATIONAL : LogicalDatastoreType.CONFIGURATION,
            TreeCodec.STORE.encoder());

    static final StoredForm<Bucket> FORM = StoredForm.fields(
            Bucket.class, StoredForm.TEXT, STORE, TreeCodec.PATH, StoredForm.FLAG, BucketRule.FORM.list());

    /** A top-level node of CONFIGURATION. */
    static Bucket topLevel(String name) {
        return new Bucket(name, LogicalDatastoreType.CONFIGURATION, DataPath.of(name), false, List.of());
    }

    @Override
    public List<BucketBinding> bindings() {
        return rules.stream().map(BucketRule::binding).toList();
    }

    Bucket with(List<BucketRule> others) {
        return new Bucket(name, store, path, named, List.copyOf(others));
    }

    Bucket without(Predicate<BucketBinding> gone) {
        return with(rules.stream().filter(rule -> !gone.test(rule.binding())).toList());
    }
}
