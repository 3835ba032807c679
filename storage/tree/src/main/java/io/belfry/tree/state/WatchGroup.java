package io.belfry.tree.state;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.TreeCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** A group of data listeners. */
public record WatchGroup(String name, WatchScope interest) {
    private static final List<DataChangeScope> SCOPES =
            List.of(DataChangeScope.BASE, DataChangeScope.ONE, DataChangeScope.SUBTREE);

    static WatchGroup read(DataInput in) throws IOException {
        return new WatchGroup(
                in.readUTF(),
                new WatchScope(
                        TreeCommand.oneOf(TreeCommand.STORES, in),
                        PathPattern.of(TreeCodec.readPath(in)),
                        TreeCommand.oneOf(SCOPES, in)));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeByte(TreeCommand.STORES.indexOf(interest.store()));
        TreeCodec.writeSteps(out, interest.pattern().steps());
        out.writeByte(SCOPES.indexOf(interest.scope()));
    }
}
