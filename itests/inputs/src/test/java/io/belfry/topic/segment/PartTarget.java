package io.belfry.topic.segment;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.QueueException;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A FIFO's part. Each piece is an entry's length and payload, and gets both of its checksums here. */
public final class PartTarget implements FuzzTarget {
    private final Path folder = Scratch.folder();

    @Override
    public List<byte[]> seeds() {
        var attributes =
                Map.of("n", MessageAttribute.of("Number", "1"), "b", MessageAttribute.of("Binary", new byte[] {0}));
        return List.of(Pieces.pack(Stream.of(Message.of("blå"), Message.of("body", attributes))
                .map(message -> StoredEntry.of(5, new UUID(1, 2), MessageCodec.encode(message))
                        .bytes())
                .map(payload -> ByteBuffer.allocate(Integer.BYTES + payload.length)
                        .putInt(payload.length)
                        .put(payload)
                        .array())
                .toList()));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        var part = new Segment(1, 1, 0);
        var file = new ByteArrayOutputStream();
        file.write(SegmentIndex.PREAMBLE);
        for (byte[] piece : Pieces.of(input)) {
            byte[] payload = Arrays.copyOfRange(piece, Math.min(piece.length, Integer.BYTES), piece.length);
            int length = ByteBuffer.wrap(Arrays.copyOf(piece, Integer.BYTES)).getInt();
            file.write(new EntryHeader(length, 0, Pieces.checksum(payload), 0).encode(part, ++part.count));
            file.write(payload);
        }
        part.length = file.size();
        Files.write(folder.resolve(part.name()), file.toByteArray());
        var store = new SegmentStore(Runnable::run, () -> 1);
        store.open(folder);
        try {
            boolean intact = true;
            for (int position = 1; position <= part.count; position++) {
                StoredEntry payload = store.read(part, position);
                if (payload.isIntact()) {
                    checkRoundTrip(payload);
                } else {
                    intact = false;
                }
            }
            return intact;
        } catch (SegmentDamage e) {
            return false;
        } finally {
            store.close();
        }
    }

    private static void checkRoundTrip(StoredEntry payload) {
        Message message = payload.message();
        try {
            assertEquals(
                    message,
                    StoredEntry.of(payload.pushed().toEpochMilli(), payload.id(), MessageCodec.encode(message))
                            .message());
        } catch (QueueException e) {
            assertEquals(QueueException.Reason.INVALID, e.reason());
        }
    }
}
