package io.belfry.log.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The folders in which Ratis collects leaders' snapshots, one for each attempt. It never removes one that broke off, and
 * would install what is left of one that was removed too early. So only the start of another shows that one has ended.
 */
public final class SnapshotTransfers {
    private List<Path> current = List.of();

    /** Removes those that were there at the last call, if another has come since. */
    public synchronized void removeAbandoned(Path folder) throws IOException {
        List<Path> fresh = ReplicaFolder.list(folder).stream()
                .filter(transfer -> !current.contains(transfer))
                .toList();
        if (!fresh.isEmpty()) {
            for (Path abandoned : current) {
                ReplicaFolder.delete(abandoned);
            }
            current = fresh;
        }
    }
}
