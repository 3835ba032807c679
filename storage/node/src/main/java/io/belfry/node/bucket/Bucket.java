package io.belfry.node.bucket;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketView;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A bucket that the state knows of.
 *
 * @param named whether it was given its name, and so stays without bindings
 */
public record Bucket(String name, LogicalDatastoreType store, DataPath path, boolean named, List<BucketRule> rules)
        implements BucketView {

    /** A top-level node of CONFIGURATION. */
    static Bucket topLevel(String name) {
        return new Bucket(name, LogicalDatastoreType.CONFIGURATION, DataPath.of(name), false, List.of());
    }

    public static Bucket read(DataInput in) throws IOException {
        String name = in.readUTF();
        LogicalDatastoreType store =
                in.readBoolean() ? LogicalDatastoreType.OPERATIONAL : LogicalDatastoreType.CONFIGURATION;
        DataPath path = DataPath.of();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            try {
                path = path.child(in.readUTF());
            } catch (IllegalArgumentException e) {
                throw new IOException("a bucket's path is not one", e);
            }
        }
        return new Bucket(name, store, path, in.readBoolean(), readRules(in));
    }

    public static List<BucketRule> readRules(DataInput in) throws IOException {
        List<BucketRule> rules = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            rules.add(BucketRule.read(in));
        }
        return rules;
    }

    public static void writeRules(DataOutput out, List<BucketRule> rules) throws IOException {
        out.writeInt(rules.size());
        for (BucketRule rule : rules) {
            rule.write(out);
        }
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeBoolean(store == LogicalDatastoreType.OPERATIONAL);
        out.writeByte(path.steps().size());
        for (String step : path.steps()) {
            out.writeUTF(step);
        }
        out.writeBoolean(named);
        writeRules(out, rules);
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
