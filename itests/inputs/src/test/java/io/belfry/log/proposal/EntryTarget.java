package io.belfry.log.proposal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.SampleCommands;
import io.belfry.inputs.Scratch;
import io.belfry.log.disk.SnapshotTarget;
import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.StateMachine;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Entries of the log, applied to both machines. Whatever state they lead to, a snapshot of it restores the same. */
public final class EntryTarget implements FuzzTarget {
    /** A length that is within its format's limit is believed, once. */
    public static final long ONE_CLAIM = 20 << 20;

    private final Path parts = Scratch.folder();

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        List.of(SampleCommands.ofTrees()),
                        List.of(SampleCommands.ofTopics()),
                        List.of(
                                SampleCommands.ofTopics(),
                                SampleCommands.ofTrees(),
                                SampleCommands.ofLevelTwo(),
                                SampleCommands.ofConsumers(),
                                SampleCommands.ofShards()),
                        List.of(SampleCommands.ofTopics(), SampleCommands.ofTrees(), SampleCommands.ofEndings()))
                .map(batches -> Pieces.pack(entriesOf(batches)))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        StateMachine machine = SampleCommands.machines(Scratch.emptied(parts));
        var applier = new EntryApplier(machine);
        try {
            apply(Pieces.of(input), applier);
        } catch (IOException e) {
            return false;
        } finally {
            machine.files().close();
        }
        SnapshotTarget.checkRoundTrip(applier, machine, parts);
        return true;
    }

    @Override
    public long allowance(int bytes) {
        return ONE_CLAIM + 16_384L * bytes;
    }

    public static List<byte[]> entriesOf(List<List<byte[]>> batches) {
        return IntStream.range(0, batches.size())
                .mapToObj(n -> {
                    byte[] time = EntryApplier.prefixOf(new LeaderTime(1, 31_000L * n, 0));
                    byte[] batch = new CommandBatch(new UUID(1, 2), n, batches.get(n)).encode();
                    return ByteBuffer.allocate(time.length + batch.length)
                            .put(time)
                            .put(batch)
                            .array();
                })
                .toList();
    }

    /** As a replica does. */
    public static void apply(List<byte[]> entries, EntryApplier applier) throws IOException {
        for (byte[] entry : entries) {
            List<byte[]> results = applier.apply(new ByteArrayInputStream(entry));
            assertArrayEquals(
                    results.toArray(),
                    CommandBatch.Answer.decode(new CommandBatch.Answer(1, results).encode())
                            .results()
                            .toArray());
        }
    }
}
