package io.belfry.tree.state;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.change.Interest;
import io.belfry.tree.node.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** A group of data listeners. */
public record GroupId(String name, Interest interest) {
    private static final List<DataChangeScope> SCOPES =
            List.of(DataChangeScope.BASE, DataChangeScope.ONE, DataChangeScope.SUBTREE);

    static GroupId read(DataInput in) throws IOException {
        return new GroupId(
                in.readUTF(),
                new Interest(
                        Command.oneOf(Command.STORES, in),
                        PathPattern.of(Stored.readPath(in)),
                        Command.oneOf(SCOPES, in)));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeByte(Command.STORES.indexOf(interest.store()));
        Stored.writeSteps(out, interest.pattern().steps());
        out.writeByte(SCOPES.indexOf(interest.scope()));
    }
}
