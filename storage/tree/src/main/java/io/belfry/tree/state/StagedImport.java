package io.belfry.tree.state;

import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.model.internal.StoredForm;
import io.belfry.tree.node.Branch;
import io.belfry.tree.node.TreeDraft;

/**
 * The pieces of an import so far, as trees of their own. Immutable.
 *
 * @param trees whose revision, which their nodes keep, is below -1 and so unlike any that a transaction has read
 */
public record StagedImport(long id, int pieces, Trees trees) {
    static final StoredForm<StagedImport> FORM =
            StoredForm.fields(StagedImport.class, StoredForm.LONG, StoredForm.INT, Trees.FORM);

    static StagedImport begin(long id, Trees present) {
        return new StagedImport(id, 0, new Trees(-2 - present.revision(), Branch.EMPTY, Branch.EMPTY));
    }

    /** Throws an {@link IllegalArgumentException} for a write beneath a leaf. */
    StagedImport plus(TreeCommand.Step step) {
        TreeDraft draft = new TreeDraft(trees.root(step.store()), trees.revision());
        draft.apply(step.write());
        boolean configuration = step.store() == LogicalDatastoreType.CONFIGURATION;
        return new StagedImport(
                id,
                pieces + 1,
                new Trees(
                        trees.revision(),
                        configuration ? draft.root() : trees.configuration(),
                        configuration ? trees.operational() : draft.root()));
    }
}
