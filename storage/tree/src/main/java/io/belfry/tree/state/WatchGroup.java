package io.belfry.tree.state;

import io.belfry.api.data.DataChangeScope;
import io.belfry.model.internal.StoredForm;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.TreeCodec;
import java.util.List;

/** A group of data listeners. */
public record WatchGroup(String name, WatchScope interest) {
    private static final StoredForm<DataChangeScope> SCOPE =
            StoredForm.oneOf(List.of(DataChangeScope.BASE, DataChangeScope.ONE, DataChangeScope.SUBTREE));

    static final StoredForm<WatchGroup> FORM = StoredForm.fields(
            WatchGroup.class,
            StoredForm.TEXT,
            StoredForm.fields(WatchScope.class, TreeCodec.STORE, TreeCodec.PATTERN, SCOPE));
}
