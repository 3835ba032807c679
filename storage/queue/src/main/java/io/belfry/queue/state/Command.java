package io.belfry.queue.state;

import io.belfry.api.data.DataSnapshot;
import io.belfry.api.queue.QueueException;
import io.belfry.queue.buckets.Bucket;
import io.belfry.queue.parts.Content;
import io.belfry.shard.internal.Machine;
import io.belfry.shard.internal.Shard;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the queue puts into the log. Each starts with its tag, and a changed form gets a new tag. */
public interface Command {
    /** Reads one value. */
    @FunctionalInterface
    interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    /** With its tag. */
    void write(DataOutput out) throws IOException;

    /**
     * Has the same effect and result on every replica.
     *
     * @throws QueueException to refuse what is left of it
     */
    long[] apply(QueueState state, DataSnapshot trees) throws IOException;

    /** Whether it can change a state that has no topic and no bucket. */
    default boolean mayBeFirst() {
        return false;
    }

    default byte[] encode() {
        return bytesOf(this::write);
    }

    static byte[] bytesOf(Machine.Image content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(320);
        try {
            content.write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Command decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        int tag = in.readByte();
        return switch (tag) {
            case TopicCommands.Tick.TAG -> new TopicCommands.Tick();
            case TopicCommands.Define.TAG -> TopicCommands.Define.read(in);
            case TopicCommands.Delete.TAG -> new TopicCommands.Delete(in.readUTF());
            case TopicCommands.Bind.TAG -> new TopicCommands.Bind(in.readUTF(), Binding.read(in));
            case TopicCommands.Unbind.TAG -> new TopicCommands.Unbind(in.readUTF(), in.readUTF());
            case Push.TAG -> new Push(in.readUTF(), in.readLong(), readList(in, Command::readContent));
            case Receive.TAG -> new Receive(in.readUTF(), in.readInt(), Mark.read(in), in.readLong());
            case EntryCommands.Trim.TAG -> new EntryCommands.Trim(in.readUTF(), readList(in, EntryCommands.Span::read));
            case EntryCommands.Extend.TAG -> new EntryCommands.Extend(in.readUTF(), Mark.read(in), in.readLong());
            case EntryCommands.Purge.TAG -> new EntryCommands.Purge(in.readUTF());
            case PusherCommands.Settle.TAG ->
                new PusherCommands.Settle(in.readUTF(), in.readLong(), in.readLong(), Total.read(in));
            case PusherCommands.Report.TAG ->
                new PusherCommands.Report(in.readUTF(), in.readLong(), in.readUTF(), in.readUTF());
            case PusherCommands.DeadLetter.TAG ->
                new PusherCommands.DeadLetter(in.readUTF(), in.readLong(), in.readLong());
            case BucketCommands.Name.TAG -> new BucketCommands.Name(Bucket.read(in));
            case BucketCommands.Forget.TAG -> new BucketCommands.Forget(in.readUTF());
            case BucketCommands.Bind.TAG ->
                new BucketCommands.Bind(in.readUTF(), in.readBoolean(), Bucket.readRules(in));
            case BucketCommands.Unbind.TAG -> new BucketCommands.Unbind(in.readUTF(), in.readUTF());
            default -> throw new IOException("a command has the unknown tag " + tag);
        };
    }

    static <T> List<T> readList(DataInput in, Reader<T> item) throws IOException {
        List<T> items = new ArrayList<>(1);
        for (int left = in.readInt(); left > 0; left--) {
            items.add(item.read(in));
        }
        return Collections.unmodifiableList(items);
    }

    static byte[] readBytes(DataInput in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > Shard.MAX_COMMAND_BYTES) {
            throw new IOException("a field claims " + length + " bytes");
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    private static byte[] readContent(DataInput in) throws IOException {
        byte[] content = readBytes(in);
        if (!Content.isWellFormed(content, 0)) {
            throw new IOException("a message is not one");
        }
        return content;
    }

    static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
