package io.belfry.testkit.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A journal that survives SIGKILL. It reopens its file for each fact, so it also takes late answers. Safe for any thread. */
public final class JournalFile implements Journal {
    static final String SUFFIX = ".log";

    private static final int HOSTS = 10;

    private final Path file;
    private final int host;
    private long lastMicros;

    /** Starts a client's file. Clients that run at the same time have different numbers, from 0 to 9. */
    public JournalFile(Path folder, String client, int host) {
        file = folder.resolve(client + SUFFIX);
        this.host = host;
    }

    @Override
    public synchronized long nextId() {
        lastMicros = Math.max(lastMicros + 1, System.nanoTime() / 1000);
        return lastMicros * HOSTS + host;
    }

    /** Appends through a stream, since a channel would be closed by an interrupt. */
    @Override
    public synchronized void note(Fact fact) {
        try (var out = new FileOutputStream(file.toFile(), true)) {
            out.write((System.nanoTime() + "\t" + Notation.write(fact) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
