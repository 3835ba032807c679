package io.belfry.faults.rig;

import io.belfry.cluster.Folders;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.SystemPrograms;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where one node keeps its replica: a small ext4 of its own where loop devices are to be had, and else a folder. */
public final class LoopDisk {
    static final String DATA = "disk/belfry-data";

    private final Path mountPoint;
    private final Path data;
    private final Path image;

    LoopDisk(KarafNode node) {
        data = node.folder().resolve(DATA);
        mountPoint = node.folder().resolve("disk");
        image = Sandbox.SCRATCH.resolve(node.name() + ".image");
    }

    /** Some files of the replica, by name. */
    public List<Path> files(Predicate<Path> which) throws IOException {
        try (Stream<Path> all = Files.walk(data)) {
            return all.filter(Files::isRegularFile).filter(which).sorted().toList();
        }
    }

    /** Whether the replica has a matching file. False if the search fails, since a running replica may delete files meanwhile. */
    public boolean has(Predicate<Path> which) {
        try {
            return !files(which).isEmpty();
        } catch (IOException | UncheckedIOException e) {
            return false;
        }
    }

    /** Removes all replicas of a node that is down. */
    public void moveAway() throws IOException {
        Folders.delete(Files.move(data, mountPoint.resolve("away"), StandardCopyOption.ATOMIC_MOVE));
    }

    /** Removes only the replica that a file is of, since the node's other replicas run. */
    public void moveAwayReplicaOf(Path file) throws IOException {
        Path replica = data.resolve(data.relativize(file).getName(0));
        Folders.delete(Files.move(replica, mountPoint.resolve("away"), StandardCopyOption.ATOMIC_MOVE));
    }

    /** Leaves about so many bytes free. */
    public void fillUpTo(long room) throws IOException {
        try (var ballast = new FileOutputStream(ballast().toFile(), true)) {
            while (Files.getFileStore(mountPoint).getUsableSpace() > room) {
                ballast.write(new byte[1 << 20]);
            }
        }
    }

    public void fill() {
        try (var ballast = new FileOutputStream(ballast().toFile(), true)) {
            for (int size = 1 << 20; size > 0; ) {
                try {
                    ballast.write(new byte[size]);
                } catch (IOException full) {
                    size /= 32;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void free() throws IOException {
        Files.delete(ballast());
    }

    /** Copies the disk image without what is only in the page cache, as a power cut would leave it. The node must be dead. */
    public void losePower() throws IOException {
        do {
            Files.copy(image, remains(), StandardCopyOption.REPLACE_EXISTING);
        } while (Files.mismatch(image, remains()) >= 0);
    }

    /** Goes on from what {@link #losePower} kept. */
    public void regainPower() throws IOException {
        SystemPrograms.run("umount", mountPoint);
        Files.move(remains(), image, StandardCopyOption.ATOMIC_MOVE);
        mount();
    }

    void format() throws IOException {
        Files.createDirectories(mountPoint);
        SystemPrograms.run("mkfs.ext4", "-q", "-m", "0", "-b", "4096", image, "40M");
        mount();
    }

    /** Leaves a copy where the image was mounted, which outlasts the sandbox. */
    void preserve() throws IOException {
        Files.deleteIfExists(ballast());
        Path copy = mountPoint.resolveSibling("disk-copy");
        Folders.copy(mountPoint, copy);
        SystemPrograms.run("umount", mountPoint);
        Files.move(copy, mountPoint, StandardCopyOption.REPLACE_EXISTING);
    }

    /** The long commit interval makes ext4 commit its journal when a program syncs, and not every five seconds. */
    private void mount() {
        SystemPrograms.run("mount", "-o", "loop,commit=600", image, mountPoint);
    }

    private Path ballast() {
        return mountPoint.resolve("ballast");
    }

    private Path remains() {
        return image.resolveSibling(image.getFileName() + ".remains");
    }
}
