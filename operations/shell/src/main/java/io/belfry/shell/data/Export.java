package io.belfry.shell.data;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.model.internal.Json;
import io.belfry.shell.input.FileFaults;
import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes both trees as JSON Lines: a heading, pieces that are each small enough for a transaction, and a
 * last line that counts them, so that a file which was cut short is noticed.
 */
public final class Export {
    static final String FORMAT = "belfry-data";
    static final int VERSION = 1;

    /** The most characters, roughly, of an object that is written whole. */
    private static final int PIECE_SIZE = 32 << 10;

    private final Writer out;
    private long pieces;

    private Export(Writer out) {
        this.out = out;
    }

    /** The file appears only once it is whole and on disk, and only its owner can read it. */
    public static void write(DataSnapshot snapshot, Path file) throws IOException {
        Path draft = null;
        try {
            draft = Files.createTempFile(file.resolveSibling("."), "belfry-export", ".tmp");
            try (FileOutputStream bytes = new FileOutputStream(draft.toFile())) {
                Export export = new Export(new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8)));
                export.writeAll(snapshot);
                bytes.getFD().sync();
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (draft != null) {
                Files.deleteIfExists(draft);
            }
            throw new IOException("Cannot write " + file + ": " + FileFaults.causeOf(e) + ".", e);
        }
    }

    /** Roughly the characters of a value. It stops counting past a limit. */
    static long sizeOf(@Nullable Object value, long limit) {
        long size = 8;
        if (value instanceof Map<?, ?> members) {
            for (Iterator<? extends Map.Entry<?, ?>> each = members.entrySet().iterator();
                    size <= limit && each.hasNext(); ) {
                Map.Entry<?, ?> member = each.next();
                size += String.valueOf(member.getKey()).length() + sizeOf(member.getValue(), limit - size);
            }
        } else if (value instanceof List<?> items) {
            for (Iterator<?> each = items.iterator(); size <= limit && each.hasNext(); ) {
                size += sizeOf(each.next(), limit - size);
            }
        } else {
            size += String.valueOf(value).length();
        }
        return size;
    }

    private void writeAll(DataSnapshot snapshot) throws IOException {
        out.write("{\"format\":\"" + FORMAT + "\",\"version\":" + VERSION + ",\"revision\":" + snapshot.revision()
                + "}\n");
        for (LogicalDatastoreType store : LogicalDatastoreType.values()) {
            writeNode(store, DataPath.of(), snapshot.read(store, DataPath.of()).orElseThrow());
        }
        out.write("{\"pieces\":" + pieces + "}\n");
        out.flush();
    }

    private void writeNode(LogicalDatastoreType store, DataPath path, @Nullable Object value) throws IOException {
        if (!(value instanceof Map<?, ?> members) || sizeOf(value, PIECE_SIZE) <= PIECE_SIZE) {
            writePiece(store, path, value);
            return;
        }
        // The small members share pieces, which an import merges.
        Map<Object, @Nullable Object> small = new LinkedHashMap<>();
        long size = 0;
        for (Map.Entry<?, ?> member : members.entrySet()) {
            long more = sizeOf(member.getValue(), PIECE_SIZE);
            if (more > PIECE_SIZE) {
                writeNode(store, path.child(String.valueOf(member.getKey())), member.getValue());
                continue;
            }
            small.put(member.getKey(), member.getValue());
            size += more + String.valueOf(member.getKey()).length();
            if (size > PIECE_SIZE) {
                writePiece(store, path, small);
                small.clear();
                size = 0;
            }
        }
        if (!small.isEmpty()) {
            writePiece(store, path, small);
        }
    }

    private void writePiece(LogicalDatastoreType store, DataPath path, @Nullable Object value) throws IOException {
        Map<String, @Nullable Object> piece = new LinkedHashMap<>();
        piece.put("store", store.word());
        piece.put("path", path.toString());
        piece.put("value", value);
        out.write(Json.write(piece) + "\n");
        pieces++;
    }
}
