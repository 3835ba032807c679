package io.belfry.shell.data;

import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataImport;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.QuotaCheck;
import io.belfry.api.data.ShardAdmin;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.JsonFile;
import io.belfry.shell.input.FileFaults;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Export} wrote: once to check all of it, and once more to send it. */
public record Import(DataBroker broker, ShardAdmin admin, Path file) {
    private static final int MAX_PIECE_SIZE = 8 << 20;

    /** How many characters are sent before it waits for the shard. */
    private static final int WINDOW_SIZE = 256 << 10;

    private record Piece(
            LogicalDatastoreType store,
            DataPath path,
            @Nullable Object value) {}

    private interface Visitor {
        void visit(Piece piece) throws InterruptedException, ExecutionException;
    }

    /** Returns the revision. Unless it may replace them, both trees must be empty. */
    public long run(boolean replace) throws IOException, InterruptedException, ExecutionException {
        QuotaCheck quota = admin.newQuotaCheck();
        try {
            read(piece -> {
                broker.newTransaction().merge(piece.store(), piece.path(), piece.value());
                quota.add(piece.store(), piece.path(), piece.value());
            });
            quota.requireRoom();
        } catch (IOException | DataException e) {
            throw new IOException(e.getMessage() + " Nothing was imported.", e);
        }
        if (!replace) {
            requireEmpty(broker.snapshot().toCompletableFuture().get());
        }
        try (DataImport pieces = admin.newImport().toCompletableFuture().get()) {
            Sender sender = new Sender(pieces);
            read(sender);
            sender.await();
            return pieces.commit(replace).toCompletableFuture().get().revision();
        } catch (ExecutionException | IOException e) {
            Throwable cause = e instanceof IOException ? e : Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException(
                    "The import failed. The trees hold either all of the file or none of it: " + cause.getMessage(), e);
        }
    }

    private static void requireEmpty(DataSnapshot trees) {
        for (LogicalDatastoreType store : LogicalDatastoreType.values()) {
            if (trees.read(store, DataPath.of()).orElseThrow() instanceof Map<?, ?> root && !root.isEmpty()) {
                throw new IllegalStateException("The " + store.word()
                        + " tree is not empty, so nothing was imported. Add --replace to replace both trees.");
            }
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

    private static final class Sender implements Visitor {
        private final DataImport pieces;
        private final List<CompletableFuture<Void>> open = new ArrayList<>();
        private long size;

        Sender(DataImport pieces) {
            this.pieces = pieces;
        }

        @Override
        public void visit(Piece piece) throws InterruptedException, ExecutionException {
            open.add(pieces.add(piece.store(), piece.path(), piece.value()).toCompletableFuture());
            size += Export.sizeOf(piece.value(), WINDOW_SIZE)
                    + piece.path().toString().length();
            if (size > WINDOW_SIZE) {
                await();
            }
        }

        /** In order, since the first failure is the cause of the others. */
        void await() throws InterruptedException, ExecutionException {
            for (CompletableFuture<Void> piece : open) {
                piece.get();
            }
            open.clear();
            size = 0;
        }
    }
}
