package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** A {@code belfry:data-watch}, and the file in which it writes what it hears. */
record Watch(int node, Path file) {
    static Watch on(int node, String policy, String path) {
        Path file = SharedNodes.node(node).folder().resolve("changes-" + UUID.randomUUID());
        SharedNodes.node(node)
                .exec("belfry:data-watch --out " + quote(file) + " --group console-data --policy " + policy + " config "
                        + quote(path));
        return new Watch(node, file);
    }

    /** Its whole lines: a node may be writing one, or may have been killed in the middle of it. */
    List<JsonNode> events() {
        try {
            String text = Files.readString(file);
            return new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(text.substring(0, text.lastIndexOf('\n') + 1))
                    .readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The watched paths that its events leave in existence. */
    Set<String> replay() {
        Set<String> paths = new TreeSet<>();
        for (JsonNode event : events()) {
            event.required("created").fieldNames().forEachRemaining(paths::add);
            event.required("removed").forEach(path -> paths.remove(path.asText()));
        }
        return paths;
    }
}
