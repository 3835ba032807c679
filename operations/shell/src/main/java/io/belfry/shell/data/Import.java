package io.belfry.shell.data;

import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.QuotaCheck;
import io.belfry.api.data.ShardAdmin;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.JsonFile;
import io.belfry.shell.input.FileFaults;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Export} wrote: once to check all of it, and once more to commit it. */
public record Import(DataBroker broker, ShardAdmin admin, Path file) {
    private static final int MAX_PIECE_SIZE = 8 << 20;

    /** In characters, so that a transaction stays within its bytes whatever they are. */
    private static final int TRANSACTION_SIZE = 256 << 10;

    private record Piece(
            LogicalDatastoreType store,
            DataPath path,
            @Nullable Object value) {
        void addTo(DataTransaction transaction) {
            transaction.merge(store, path, value);
        }
    }

    private interface Visitor {
        void visit(Piece piece) throws InterruptedException, ExecutionException;
    }

    /** Returns the last revision. Unless it may replace them, both trees must be empty. */
    public long run(boolean replace) throws IOException, InterruptedException, ExecutionException {
        QuotaCheck quota = admin.newQuotaCheck();
        try {
            read(piece -> {
                piece.addTo(broker.newTransaction());
                quota.add(piece.store(), piece.path(), piece.value());
            });
            quota.requireRoom();
        } catch (IOException | DataException e) {
            throw new IOException(e.getMessage() + " Nothing was imported.", e);
        }
        DataTransaction first = broker.newTransaction();
        for (LogicalDatastoreType store : LogicalDatastoreType.values()) {
            if (!replace
                    && first.read(store, DataPath.of())
                                    .toCompletableFuture()
                                    .get()
                                    .orElseThrow()
                            instanceof Map<?, ?> root
                    && !root.isEmpty()) {
                throw new IllegalStateException("The " + store.word()
                        + " tree is not empty, so nothing was imported. Add --replace to delete both trees first.");
            }
            first.delete(store, DataPath.of());
        }
        Committer committer = new Committer(broker, first);
        try {
            read(committer);
            return committer.commit();
        } catch (ExecutionException | IOException e) {
            Throwable cause = e instanceof IOException ? e : Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException(
                    "The import stopped, and the trees may hold part of the file. Run it again with --replace, once this is mended: "
                            + cause.getMessage(),
                    e);
        }
    }

    private void read(Visitor visitor) throws IOException, InterruptedException, ExecutionException {
        FileFaults.requireRegular(file);
        try (JsonFile json = new JsonFile(file, MAX_PIECE_SIZE)) {
            Map<?, ?> heading = json.next();
            if (heading == null || !Export.FORMAT.equals(heading.get("format"))) {
                throw json.refusal("this is not a file that belfry:data-export wrote.");
            }
            if (!Integer.valueOf(Export.VERSION).equals(heading.get("version"))) {
                throw json.refusal("its version is " + Json.write(heading.get("version")) + ", and this release reads "
                        + Export.VERSION + ".");
            }
            long pieces = 0;
            Map<?, ?> line;
            for (; (line = json.next()) != null && !line.containsKey("pieces"); pieces++) {
                if (!(line.get("store") instanceof String store
                        && line.get("path") instanceof String path
                        && line.containsKey("value"))) {
                    throw json.refusal("a piece needs a \"store\", a \"path\" and a \"value\".");
                }
                try {
                    visitor.visit(
                            new Piece(LogicalDatastoreType.parse(store), DataPath.parse(path), line.get("value")));
                } catch (IllegalArgumentException e) {
                    throw json.refusal(String.valueOf(e.getMessage()));
                }
            }
            if (line == null || !String.valueOf(line.get("pieces")).equals(Long.toString(pieces))) {
                throw json.refusal(
                        "the file is not whole: it must end with {\"pieces\":N}, and has " + pieces + " pieces.");
            }
            if (json.next() != null) {
                throw json.refusal("more follows the count of pieces.");
            }
        }
    }

    private static final class Committer implements Visitor {
        private final DataBroker broker;
        private DataTransaction transaction;
        private long size;

        Committer(DataBroker broker, DataTransaction first) {
            this.broker = broker;
            this.transaction = first;
        }

        @Override
        public void visit(Piece piece) throws InterruptedException, ExecutionException {
            long more = Export.sizeOf(piece.value(), TRANSACTION_SIZE)
                    + piece.path().toString().length();
            if (size + more > TRANSACTION_SIZE) {
                commit();
            }
            piece.addTo(transaction);
            size += more;
        }

        long commit() throws InterruptedException, ExecutionException {
            long revision = transaction.commit().toCompletableFuture().get().revision();
            transaction = broker.newTransaction();
            size = 0;
            return revision;
        }
    }
}
