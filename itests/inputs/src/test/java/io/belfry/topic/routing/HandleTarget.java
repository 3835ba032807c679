package io.belfry.topic.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.queue.QueueException;
import io.belfry.inputs.FuzzTarget;
import io.belfry.topic.state.EntryMark;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Receipt handles. An input is a mark, which is really signed, and changes to the handle that this gives. */
public final class HandleTarget implements FuzzTarget {
    private static final int MARK_BYTES = 3 * Long.BYTES;

    private final Markers markers = new Markers("the shard's secret".getBytes(UTF_8));

    @Override
    public List<byte[]> seeds() {
        return List.of(
                ByteBuffer.allocate(MARK_BYTES).putLong(1).putLong(2).putLong(3).array());
    }

    @Override
    public boolean accepts(byte[] input) {
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(input, Math.max(input.length, MARK_BYTES)));
        var mark = new EntryMark(in.getLong(), in.getLong(), in.getLong());
        String real = markers.write("jobs", 0, mark);
        var handle = new StringBuilder(real);
        while (in.remaining() >= 2) {
            int change = in.get() & 0xFF;
            int at = Math.min(change & 63, handle.length());
            String letter = Character.toString(in.get() & 0xFF);
            // Replaces, inserts or deletes.
            handle.replace(at, change >> 6 == 1 ? at : at + 1, change >> 6 == 2 ? "" : letter);
        }
        assertNull(read("other", handle.toString()));
        // The fuzzer sees what is compared, and so can come by a real one.
        String text = new String(input, UTF_8);
        EntryMark guessed = read("jobs", text);
        assertTrue(guessed == null || text.equals(markers.write("jobs", 0, guessed)));
        boolean same = real.contentEquals(handle);
        assertEquals(same ? mark : null, read("jobs", handle.toString()));
        return same;
    }

    private EntryMark read(String topic, String handle) {
        try {
            return markers.read(topic, handle).mark();
        } catch (QueueException e) {
            assertEquals(QueueException.Reason.INVALID_MARKER, e.reason());
            return null;
        }
    }
}
