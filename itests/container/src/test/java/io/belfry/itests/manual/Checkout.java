package io.belfry.itests.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The project's own files. */
public final class Checkout {
    public static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    private Checkout() {}

    /** The text of a file, whose name starts from the root. */
    public static String read(String file) {
        return read(ROOT.resolve(file));
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The files whose names end so, except what a build has made. */
    static List<Path> sources(String suffix) {
        List<Path> found = new ArrayList<>();
        collect(ROOT, suffix, found);
        return found;
    }

    private static void collect(Path folder, String suffix, List<Path> found) {
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.sorted().toList()) {
                String name = entry.getFileName().toString();
                if (name.endsWith(suffix)) {
                    found.add(entry);
                } else if (Files.isDirectory(entry) && !name.matches("target|\\..*")) {
                    collect(entry, suffix, found);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
