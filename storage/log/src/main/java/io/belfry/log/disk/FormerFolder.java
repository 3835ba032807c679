package io.belfry.log.disk;

import io.belfry.log.internal.LogSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where this member's replica last ran, so that a changed setting does not put an empty or older one in its place.
 *
 * @param usual where a replica lives by default. A note beside it names any other folder.
 */
public record FormerFolder(Path usual) {
    private static final Logger LOG = LoggerFactory.getLogger(FormerFolder.class);

    /** A replica that is not in the present folder. */
    public record SetAside(Path folder, UUID cluster) {
        public String advice(Path present) {
            return "The setting folder leads to " + present + ", but this member's data is in " + folder
                    + ". Set it back, or move the data. To give the data up, move it away.";
        }
    }

    /** As {@link LogHost#whyDataIsLeftBehind}. */
    public static Optional<String> whyDataIsLeftBehind(LogSettings settings) {
        FormerFolder former = new FormerFolder(settings.usualFolder());
        Path folder = settings.folder();
        return ReplicaFolder.holdsReplica(folder)
                ? former.whyNotReplacedBy(folder)
                : former.setAsideBy(folder).filter(unused -> settings.isAlone()).map(aside -> aside.advice(folder));
    }

    /** The replica left in the former folder. Empty if that is the present folder, or holds no readable replica, as on a dead disk. */
    public Optional<SetAside> setAsideBy(Path present) {
        try {
            Path former = Files.exists(note())
                    ? usual.resolve(Files.readString(note())).normalize()
                    : usual;
            return Files.exists(present) && Files.isSameFile(former, present)
                    ? Optional.empty()
                    : new ReplicaFolder(former).identity().map(identity -> new SetAside(former, identity.cluster()));
        } catch (IOException | InvalidPathException e) {
            LOG.debug("The former folder cannot be read.", e);
            return Optional.empty();
        }
    }

    /** Why the replica that the present folder holds must not take the former one's place, if it must not. */
    Optional<String> whyNotReplacedBy(Path present) {
        return setAsideBy(present)
                .filter(former -> isOutdated(former, new ReplicaFolder(present)))
                .map(former -> "The setting folder leads to " + present + ", which holds older or other data than "
                        + former.folder()
                        + ", where this member's is. Set it back, or move away the one that should not count.");
    }

    /**
     * Whether the present folder holds older or other data. Another cluster's data in the usual folder counts as a leftover unless there is
     * a note, since an earlier release wrote none.
     */
    private boolean isOutdated(SetAside former, ReplicaFolder present) {
        try {
            return present.identity()
                            .filter(own -> own.cluster().equals(former.cluster()))
                            .isPresent()
                    ? present.reached() < new ReplicaFolder(former.folder()).reached()
                    : Files.exists(note());
        } catch (IOException e) {
            LOG.debug("The two folders cannot be compared.", e);
            return true;
        }
    }

    public void note(Path present) {
        try {
            if (present.equals(usual)) {
                Files.deleteIfExists(note());
            } else {
                Files.createDirectories(usual.resolveSibling("."));
                Files.writeString(note(), usual.relativize(present).toString());
            }
        } catch (IOException e) {
            LOG.warn(
                    "Where the replica lives was not noted in {}, so a change of folder will pass unnoticed.",
                    note(),
                    e);
        }
    }

    private Path note() {
        return usual.resolveSibling(usual.getFileName() + ".elsewhere");
    }
}
