package io.belfry.tree.node;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.model.internal.MisfitException;
import io.belfry.model.internal.Values;

/** The values of nodes as records. */
public final class TreeValues {
    private TreeValues() {}

    /** Throws a {@link DataException} that names the path and the field, if the value does not fit. */
    public static <T> T read(Object json, DataPath path, Class<T> type) {
        try {
            return Values.read(json, type, path::toString);
        } catch (MisfitException e) {
            throw new DataException(DataException.Reason.INVALID, String.valueOf(e.getMessage()));
        }
    }
}
