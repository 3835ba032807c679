package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.topic.segment.MessageCodec;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the topics put into the log. Each starts with its tag, and a changed form gets a new tag. */
public interface TopicCommand extends StateMachine.Image {
    /** The tags below it are the trees'. */
    int FIRST_TAG = 64;

    /** Reads one value. */
    @FunctionalInterface
    interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    /** With its tag. */
    @Override
    void write(DataOutput out) throws IOException;

    /**
     * Has the same effect and result on every replica.
     *
     * @throws QueueException to refuse what is left of it
     */
    long[] apply(TopicsState state) throws IOException;

    /** Whether it can change a state that has no topic. */
    default boolean mayBeFirst() {
        return false;
    }

    default byte[] encode() {
        return toBytes();
    }

    static TopicCommand decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        int tag = in.readByte();
        return switch (tag) {
            case DefinitionCommands.Tick.TAG -> new DefinitionCommands.Tick();
            case DefinitionCommands.Define.TAG -> DefinitionCommands.Define.read(in);
            case DefinitionCommands.Delete.TAG -> new DefinitionCommands.Delete(in.readUTF());
            case DefinitionCommands.Bind.TAG -> new DefinitionCommands.Bind(in.readUTF(), Binding.read(in));
            case DefinitionCommands.Unbind.TAG -> new DefinitionCommands.Unbind(in.readUTF(), in.readUTF());
            case Push.TAG -> new Push(in.readUTF(), in.readLong(), readList(in, TopicCommand::readContent));
            case Receive.TAG -> new Receive(in.readUTF(), in.readInt(), EntryMark.read(in), in.readLong());
            case EntryCommands.Trim.TAG -> new EntryCommands.Trim(in.readUTF(), readList(in, EntryCommands.Span::read));
            case EntryCommands.Extend.TAG -> new EntryCommands.Extend(in.readUTF(), EntryMark.read(in), in.readLong());
            case EntryCommands.Purge.TAG -> new EntryCommands.Purge(in.readUTF());
            case PusherCommands.Settle.TAG ->
                new PusherCommands.Settle(in.readUTF(), in.readLong(), in.readLong(), Total.read(in));
            case PusherCommands.Report.TAG ->
                new PusherCommands.Report(in.readUTF(), in.readLong(), in.readUTF(), in.readUTF());
            case PusherCommands.DeadLetter.TAG ->
                new PusherCommands.DeadLetter(in.readUTF(), in.readLong(), in.readLong());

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
        if (length < 0 || length > ReplicatedLog.MAX_COMMAND_BYTES) {
            throw new IOException("a field claims " + length + " bytes");
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    private static byte[] readContent(DataInput in) throws IOException {
        byte[] content = readBytes(in);
        if (!MessageCodec.isWellFormed(content, 0)) {
            throw new IOException("a message is not one");
        }
        return content;
    }

    static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
