package io.belfry.log.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The part of a machine's state that is too large for the heap: files that are only appended to and deleted, and that the
 * machine never syncs. A snapshot links them and records their lengths; loading one cuts them back to those.
 */
public interface StateFiles {
    StateFiles NONE = new StateFiles() {};

    /** The folder now holds the files of the machine's state. */
    default void open(Path folder) {}

    /** The files are about to be replaced or left. What is not yet written may be forgotten. */
    default void close() {}

    /** Writes what is buffered, and gives each file's length by its name. Until {@link #release}, none of those leaves the folder. */
    default Map<String, Long> retain() throws IOException {
        return Map.of();
    }

    /** Removes the files that were deleted while they were retained. Safe for any thread. */
    default void release() throws IOException {}

    /** Reads the start of one of a snapshot's files, and says what is wrong with it. Safe for any thread. */
    default Optional<String> findDamage(Path file, long length) {
        return Optional.empty();
    }

    /** The number of files. Safe for any thread. */
    default int count() {
        return 0;
    }

    /** The total size of the files. Safe for any thread. */
    default long bytes() {
        return 0;
    }

    /** The total size of all files deleted so far. Safe for any thread. */
    default long deletedBytes() {
        return 0;
    }
}
