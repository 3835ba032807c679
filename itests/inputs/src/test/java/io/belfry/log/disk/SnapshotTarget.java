package io.belfry.log.disk;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.SampleCommands;
import io.belfry.inputs.Scratch;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.EntryApplier;
import io.belfry.log.proposal.EntryTarget;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** A snapshot's file, but for its checksum, which is added here. */
public final class SnapshotTarget implements FuzzTarget {
    private static final UUID CLUSTER = new UUID(3, 4);

    private final Path folder = Scratch.folder();
    private final Path file = folder.resolve("snapshot.1_9");

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (var batches : List.of(
                List.of(SampleCommands.ofTrees()),
                List.of(SampleCommands.ofTopics(), SampleCommands.ofTrees()),
                List.of(
                        SampleCommands.ofTopics(),
                        SampleCommands.ofTrees(),
                        SampleCommands.ofLevelTwo(),
                        SampleCommands.ofConsumers(),
                        SampleCommands.ofShards()))) {
            StateMachine machine = SampleCommands.machines(Scratch.emptied(folder));
            var applier = new EntryApplier(machine);
            EntryTarget.apply(EntryTarget.entriesOf(batches), applier);
            SnapshotFile.write(file, CLUSTER, "default", 9, machine.files().retain(), applier.capture());
            machine.files().close();
            byte[] whole = Files.readAllBytes(file);
            seeds.add(Arrays.copyOf(whole, whole.length - Integer.BYTES));
        }
        return seeds;
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Files.write(file, Pieces.sealed(input));
        StateMachine machine = SampleCommands.machines(folder);
        var applier = new EntryApplier(machine);
        try {
            SnapshotFile.read(folder, file, CLUSTER, "default", (files, in) -> {
                files.keySet()
                        .forEach(name -> assertEquals(
                                folder, folder.resolve(name).normalize().getParent()));
                applier.restore(in);
            });
        } catch (IOException e) {
            return false;
        }
        checkRoundTrip(applier, machine, folder);
        return true;
    }

    @Override
    public long allowance(int bytes) {
        return EntryTarget.ONE_CLAIM + 16_384L * bytes;
    }

    public static void checkRoundTrip(EntryApplier applier, StateMachine machine, Path parts) throws IOException {
        byte[] image = applier.capture().toBytes();
        StateMachine second = SampleCommands.machines(parts);
        var restored = new EntryApplier(second);
        var in = new DataInputStream(new ByteArrayInputStream(image));
        restored.restore(in);
        assertEquals(0, in.available());
        assertEquals(machine.revision(), second.revision());
        // Groups whose hashes collide may change places.
        assertEquals(image.length, restored.capture().toBytes().length);
    }
}
