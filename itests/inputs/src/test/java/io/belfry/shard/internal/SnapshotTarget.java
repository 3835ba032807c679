package io.belfry.shard.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.inputs.History;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.Scratch;
import io.belfry.inputs.Target;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** A snapshot's file, but for its checksum, which is added here. */
public final class SnapshotTarget implements Target {
    private static final UUID CLUSTER = new UUID(3, 4);

    private final Path folder = Scratch.folder();
    private final Path file = folder.resolve("snapshot.1_9");

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (var batches : List.of(
                List.of(History.ofTrees()),
                List.of(History.ofTopics(), History.ofTrees()),
                List.of(History.ofTopics(), History.ofTrees(), History.ofLevelTwo()))) {
            Machine machine = History.machines(Scratch.emptied(folder));
            var sessions = new Sessions();
            EntryTarget.apply(EntryTarget.entriesOf(batches), sessions, machine);
            SnapshotFile.write(file, CLUSTER, 9, machine.files().flush(), imageOf(sessions, machine));
            machine.files().close();
            byte[] whole = Files.readAllBytes(file);
            seeds.add(Arrays.copyOf(whole, whole.length - Integer.BYTES));
        }
        return seeds;
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Files.write(file, Pieces.sealed(input));
        Machine machine = History.machines(folder);
        var sessions = new Sessions();
        try {
            SnapshotFile.read(folder, file, CLUSTER, (files, in) -> {
                files.keySet()
                        .forEach(name -> assertEquals(
                                folder, folder.resolve(name).normalize().getParent()));
                sessions.restore(in);
                machine.restore(in);
            });
        } catch (IOException e) {
            return false;
        }
        checkRoundTrip(sessions, machine, folder);
        return true;
    }

    @Override
    public long allowance(int bytes) {
        return EntryTarget.ONE_CLAIM + 16_384L * bytes;
    }

    static void checkRoundTrip(Sessions sessions, Machine machine, Path parts) throws IOException {
        ByteString image = Blocks.bytesOf(imageOf(sessions, machine));
        Machine second = History.machines(parts);
        var secondSessions = new Sessions();
        var in = new DataInputStream(image.newInput());
        secondSessions.restore(in);
        second.restore(in);
        assertEquals(0, in.available());
        assertEquals(machine.revision(), second.revision());
        // Groups whose hashes collide may change places.
        assertEquals(
                image.size(), Blocks.bytesOf(imageOf(secondSessions, second)).size());
    }

    private static Machine.Image imageOf(Sessions sessions, Machine machine) {
        return out -> {
            sessions.capture().write(out);
            machine.capture().write(out);
        };
    }
}
