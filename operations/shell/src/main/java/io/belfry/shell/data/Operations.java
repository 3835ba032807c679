package io.belfry.shell.data;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A transaction as {@code belfry:data-commit} takes it: an array of objects with an op, a path and a value. */
public final class Operations {
    private static final Set<String> FIELDS = Set.of("op", "path", "value");

    private Operations() {}

    /** Adds them all, or throws an {@link IllegalArgumentException} that names the one at fault. */
    public static void addTo(DataTransaction transaction, LogicalDatastoreType store, @Nullable Object json) {
        if (!(json instanceof List<?> operations)) {
            throw new IllegalArgumentException(
                    "The transaction must be an array, such as '[{\"op\":\"put\",\"path\":\"/a\",\"value\":1}]'.");
        }
        int number = 0;
        for (Object operation : operations) {
            number++;
            try {
                add(transaction, store, operation);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "Operation " + number + ": " + e.getMessage() + " Nothing was committed.", e);
            }
        }
    }

    private static void add(DataTransaction transaction, LogicalDatastoreType store, @Nullable Object operation) {
        if (!(operation instanceof Map<?, ?> fields
                && fields.get("op") instanceof String op
                && fields.get("path") instanceof String pointer)) {
            throw new IllegalArgumentException("It must be an object with the strings \"op\" and \"path\".");
        }
        DataPath path = DataPath.parse(pointer);
        for (Object field : fields.keySet()) {
            if (!FIELDS.contains(String.valueOf(field))) {
                throw new IllegalArgumentException("The write to \"" + path + "\" has the field \"" + field
                        + "\". The fields are op, path and value.");
            }
        }
        switch (op.strip().toLowerCase(Locale.ROOT)) {
            case "put" -> transaction.put(store, path, valueOf(fields, path));
            case "merge" -> transaction.merge(store, path, valueOf(fields, path));
            case "delete" -> transaction.delete(store, path);
            default ->
                throw new IllegalArgumentException(
                        "The write to \"" + path + "\" has the op \"" + op + "\". Use put, merge or delete.");
        }
    }

    private static @Nullable Object valueOf(Map<?, ?> fields, DataPath path) {
        if (!fields.containsKey("value")) {
            throw new IllegalArgumentException("The write to \"" + path + "\" has no \"value\".");
        }
        return fields.get("value");
    }
}
