package io.belfry.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records the last applied index in a file, since the log itself shows neither a lost tail nor how much of it is committed. The file is
 * overwritten and never synced: a stale value after a crash only weakens that check, and reduces what the replica can serve before it has a
 * leader. For one thread at a time.
 */
public final class AppliedMark implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AppliedMark.class);
    private static final int DIGITS = 18;

    private final Path path;
    private @Nullable RandomAccessFile file;
    private long marked;

    public AppliedMark(ReplicaFolder folder) throws IOException {
        path = folder.reachedFile();
        marked = folder.reached();
    }

    /** The last index that was noted, or -1. */
    public long index() {
        return marked;
    }

    /** A replica applies old entries again as it is loaded, and those leave the note as it is. */
    public void raise(long index) {
        if (index <= marked) {
            return;
        }
        try {
            if (file == null) {
                file = new RandomAccessFile(path.toFile(), "rw");
            }
            String number = Long.toString(index);
            file.seek(0);
            file.write(("0".repeat(DIGITS - number.length()) + number).getBytes(UTF_8));
            marked = index;
        } catch (IOException e) {
            LOG.debug("How far the log goes was not noted.", e);
        }
    }

    @Override
    public void close() {
        try (RandomAccessFile open = file) {
            file = null;
        } catch (IOException e) {
            LOG.debug("The note was not closed.", e);
        }
    }
}
