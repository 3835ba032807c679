package io.belfry.itests.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** A packaged file as a user gets it. Of classes it keeps only the names. */
record Archive(String name, Map<String, byte[]> files) {
    static Archive zip(Path file) {
        try {
            return zip(file.getFileName().toString(), Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its paths start below the one folder that it holds. */
    static Archive tar(Path file) {
        Map<String, byte[]> files = new TreeMap<>();
        try (var in = new TarArchiveInputStream(
                new GZIPInputStream(new BufferedInputStream(Files.newInputStream(file)), 1 << 16))) {
            for (ArchiveEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                if (!entry.isDirectory()) {
                    files.put(entry.getName().replaceFirst("[^/]*/", ""), in.readAllBytes());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Archive(file.getFileName().toString(), files);
    }

    List<String> paths(String pattern) {
        return files.keySet().stream().filter(path -> path.matches(pattern)).toList();
    }

    Archive open(String path) {
        return zip(path.replaceAll(".*/", ""), files.get(path));
    }

    String text(String path) {
        if (!files.containsKey(path)) {
            throw new AssertionError(name + " does not hold " + path);
        }
        return new String(files.get(path), UTF_8);
    }

    @Override
    public String toString() {
        return name;
    }

    private static Archive zip(String name, byte[] bytes) {
        Map<String, byte[]> files = new TreeMap<>();
        try (var in = new ZipInputStream(new ByteArrayInputStream(bytes))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                if (!entry.isDirectory()) {
                    files.put(entry.getName(), entry.getName().endsWith(".class") ? new byte[0] : in.readAllBytes());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Archive(name, files);
    }
}
