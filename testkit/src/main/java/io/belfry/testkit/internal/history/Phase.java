package io.belfry.testkit.internal.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** What the coordinator tells the clients to do. It is kept in a file beside their journals, so a new client finds it too. */
public enum Phase {
    WORK,
    /** Only publish, a few events at a time, and change no subscription. */
    CALM,
    /** Begin nothing, and survey the node once all has ended. */
    REST,
    /** Only consume, from every topic. */
    DRAIN;

    private static final String FILE = "phase";

    public static Phase in(Path folder) throws IOException {
        return valueOf(Files.readString(folder.resolve(FILE)));
    }

    public void announce(Path folder) {
        try {
            Path draft = Files.writeString(folder.resolve(FILE + ".new"), name());
            Files.move(draft, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
