package io.belfry.shard.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.belfry.inputs.History;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.Scratch;
import io.belfry.inputs.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** Entries of the log, applied to both machines. Whatever state they lead to, a snapshot of it restores the same. */
public final class EntryTarget implements Target {
    /** A length that is within its format's limit is believed, once. */
    static final long ONE_CLAIM = 20 << 20;

    private final Path parts = Scratch.folder();

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        List.of(History.ofTrees()),
                        List.of(History.ofTopics()),
                        List.of(History.ofTopics(), History.ofTrees(), History.ofLevelTwo()),
                        List.of(History.ofTopics(), History.ofTrees(), History.ofEndings()))
                .map(batches -> Pieces.pack(entriesOf(batches)))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Machine machine = History.machines(Scratch.emptied(parts));
        var sessions = new Sessions();
        try {
            apply(Pieces.of(input), sessions, machine);
        } catch (IOException e) {
            return false;
        } finally {
            machine.files().close();
        }
        SnapshotTarget.checkRoundTrip(sessions, machine, parts);
        return true;
    }

    @Override
    public long allowance(int bytes) {
        return ONE_CLAIM + 16_384L * bytes;
    }

    static List<byte[]> entriesOf(List<List<byte[]>> batches) {
        return IntStream.range(0, batches.size())
                .mapToObj(n -> new Stamp(1, 31_000L * n, 0)
                        .before(new Batch(new UUID(1, 2), n, batches.get(n)).encode())
                        .toByteArray())
                .toList();
    }

    /** As a replica does. */
    static void apply(List<byte[]> entries, Sessions sessions, Machine machine) throws IOException {
        for (byte[] entry : entries) {
            ByteString data = ByteString.copyFrom(entry);
            Stamp stamp = Stamp.of(data);
            if (stamp != null) {
                machine.advance(stamp);
            }
            List<byte[]> results =
                    sessions.applyOnce(Batch.decode(stamp == null ? data : Stamp.batchAfter(data)), machine);
            assertArrayEquals(
                    results.toArray(),
                    Batch.Answer.decode(new Batch.Answer(1, results).encode())
                            .results()
                            .toArray());
        }
    }
}
