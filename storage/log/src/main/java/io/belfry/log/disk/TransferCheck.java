package io.belfry.log.disk;

import io.belfry.log.internal.StateFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a snapshot's files before they go to a follower, so that damage is not copied unseen. Safe for any thread. */
public final class TransferCheck {
    private static final Logger LOG = LoggerFactory.getLogger(TransferCheck.class);

    private final StateFiles machine;
    private volatile @Nullable String damage;
    private volatile boolean released;

    public TransferCheck(StateFiles machine) {
        this.machine = machine;
    }

    /** A snapshot for Ratis, which asks for its files only to send them. */
    public SnapshotInfo offer(Path snapshot, TermIndex at, Map<String, Long> files) {
        Path folder = SnapshotLinks.of(snapshot);
        List<FileInfo> all = Stream.concat(files.keySet().stream().map(folder::resolve), Stream.of(snapshot))
                .map(path -> new FileInfo(path, null))
                .toList();
        return new FileListSnapshotInfo(all, at) {
            private boolean checked;

            @Override
            public synchronized List<FileInfo> getFiles() {
                if (!checked && damage == null) {
                    checked = true;
                    files.forEach((name, length) -> check(folder.resolve(name), length));
                }
                if (isHoldingBack()) {
                    throw new IllegalStateException(damage);
                }
                return all;
            }
        };
    }

    /** Whether a transfer waits for another voter to take over. */
    public boolean isHoldingBack() {
        return damage != null && !released;
    }

    /** From now on the files are sent as they are. Their checksums go with them. */
    public void release() {
        released = true;
    }

    public Optional<String> problem() {
        return Optional.ofNullable(damage);
    }

    private void check(Path file, long length) {
        if (damage == null) {
            machine.findDamage(file, length).ifPresent(found -> {
                damage = "This member's replica is damaged: " + found
                        + ". To get a sound copy, move its data folder away.";
                LOG.error("{}", damage);
            });
        }
    }
}
