package io.belfry.inputs;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.data.DataPath;
import io.belfry.shell.data.Export;
import io.belfry.shell.data.Import;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Exports, imported into a real shard. A refused one changes nothing, or says so; what is taken exports alike. */
public final class ExportTarget implements FuzzTarget {
    private final Path file = Scratch.folder().resolve("export.jsonl");

    @Override
    public List<byte[]> seeds() throws IOException {
        join(SharedMember.DATA
                .newTransaction()
                .put(
                        CONFIGURATION,
                        DataPath.of(),
                        Map.of("a/b", Map.of("n", 1.5, "list", List.of(1, Map.of("x", "y")))))
                .put(OPERATIONAL, DataPath.of(), Map.of("up", true))
                .commit());
        return List.of(export().getBytes(UTF_8));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        Files.write(file, input);
        long before = SharedMember.DATA.localSnapshot().revision();
        try {
            new Import(SharedMember.DATA, SharedMember.SHARDS, file).run(true);
        } catch (IOException e) {
            boolean untouched = e.getMessage().endsWith("Nothing was imported.");
            assertTrue(
                    untouched
                            ? SharedMember.DATA.localSnapshot().revision() == before
                            : e.getMessage().startsWith("The import stopped"),
                    e::getMessage);
            return false;
        }
        String first = export();
        new Import(SharedMember.DATA, SharedMember.SHARDS, file).run(true);
        assertEquals(first.lines().skip(1).toList(), export().lines().skip(1).toList());
        return true;
    }

    private String export() throws IOException {
        Export.write(join(SharedMember.DATA.snapshot()), file);
        return Files.readString(file);
    }
}
