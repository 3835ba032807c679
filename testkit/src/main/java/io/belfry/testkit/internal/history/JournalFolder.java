package io.belfry.testkit.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows the {@link JournalFile}s of a folder as they grow. For one thread. */
public final class JournalFolder {
    private final Path folder;
    private final Map<Path, Long> offsets = new HashMap<>();
    private final List<HistoryLine<?>> lines = new ArrayList<>();

    public JournalFolder(Path folder) {
        this.folder = folder;
    }

    /** The lines after a moment, in order. They end where this call began, so that no effect comes without its cause. */
    public List<HistoryLine<?>> since(long moment) {
        long now = System.nanoTime();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + JournalFile.SUFFIX)) {
            for (Path file : files) {
                follow(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lines.stream()
                .filter(line -> line.at() > moment && line.at() <= now)
                .sorted(Comparator.comparingLong(HistoryLine::at))
                .toList();
    }

    public List<HistoryLine<?>> all() {
        return since(Long.MIN_VALUE);
    }

    private void follow(Path file) throws IOException {
        long offset = offsets.getOrDefault(file, 0L);
        if (Files.size(file) == offset) {
            return;
        }
        byte[] news;
        try (var in = new FileInputStream(file.toFile())) {
            in.skipNBytes(offset);
            news = in.readAllBytes();
        }
        String client = String.valueOf(file.getFileName()).replace(JournalFile.SUFFIX, "");
        int start = 0;
        for (int end = 0; end < news.length; end++) {
            if (news[end] == '\n') {
                String[] parts = new String(news, start, end - start, UTF_8).split("\t", 2);
                lines.add(new HistoryLine<>(Long.parseLong(parts[0]), client, Notation.read(parts[1])));
                start = end + 1;
            }
        }
        offsets.put(file, offset + start);
    }
}
