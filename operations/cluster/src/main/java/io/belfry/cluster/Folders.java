package io.belfry.cluster;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Work on trees of files. None of it follows a symbolic link. */
public final class Folders {
    private Folders() {}

    static void createPrivate(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder.resolveSibling("."));
            Files.createDirectories(folder, asFileAttribute(fromString("rwx------")));
        }
    }

    static void writePrivate(Path file, String text) throws IOException {
        Path draft =
                Files.createTempFile(file.resolveSibling("."), "draft", null, asFileAttribute(fromString("rw-------")));
        Files.writeString(draft, text);
        Files.move(draft, file, ATOMIC_MOVE);
    }

    /** Copies a tree, over what is there. */
    public static void copy(Path from, Path to) throws IOException {
        for (Path source : tree(from)) {
            Path target = to.resolve(from.relativize(source));
            if (Files.isDirectory(source)) {
                Files.createDirectories(target);
            } else {
                Files.copy(source, target, COPY_ATTRIBUTES, REPLACE_EXISTING);
            }
        }
    }

    /** Deletes a tree, if it is there. */
    public static void delete(Path root) throws IOException {
        if (Files.exists(root, NOFOLLOW_LINKS)) {
            for (Path path :
                    tree(root).stream().sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    private static List<Path> tree(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.toList();
        }
    }
}
