package io.belfry.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells nodes that are slow from nodes that are stuck. Progress is a line in a log, or an obstacle, that has not been seen
 * before. Numbers do not count, so an error that only repeats is none.
 */
final class StartProgress {
    private static final int ROOM = 100_000;
    private static final Pattern NUMBER = Pattern.compile("[0-9a-f]*[0-9][0-9a-f]*|\\s+");

    private final Map<Path, Long> read = new HashMap<>();
    private final Set<Integer> seen = new HashSet<>();

    StartProgress(List<Path> logs) {
        logs.forEach(log -> read.put(log, log.toFile().length()));
    }

    boolean hasAdvanced(String obstacle) {
        int before = seen.size();
        note(0, obstacle);
        read.replaceAll(this::readOn);
        return seen.size() > before;
    }

    /** Returns where the last whole line ends. A log that has been rolled over is read from its start. */
    private long readOn(Path log, long position) {
        long from = log.toFile().length() < position ? 0 : position;
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(from);
            String text = new String(in.readAllBytes(), ISO_8859_1);
            String lines = text.substring(0, text.lastIndexOf('\n') + 1);
            lines.lines().forEach(line -> note(log.hashCode(), line));
            return from + lines.length();
        } catch (IOException notThereYet) {
            return from;
        }
    }

    private void note(int source, String line) {
        if (seen.size() < ROOM) {
            seen.add(source ^ NUMBER.matcher(line).replaceAll("").hashCode());
        }
    }
}
