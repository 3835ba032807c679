package io.belfry.inputs;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Temporary folders, which go when the JVM ends. */
public final class Scratch {
    private Scratch() {}

    public static Path folder() {
        try {
            Path folder = Files.createTempDirectory("belfry-inputs");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder.toFile())));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path emptied(Path folder) throws IOException {
        delete(folder.toFile());
        return Files.createDirectories(folder);
    }

    private static void delete(File file) {
        Stream.ofNullable(file.listFiles()).flatMap(Stream::of).forEach(Scratch::delete);
        file.delete();
    }
}
