package io.belfry.topic.state;

import io.belfry.model.internal.StoredForm;
import io.belfry.topic.segment.MessageCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The bytes of a {@link Push}, under either of its tags. */
final class PushForm {
    static final int KEYED_TAG = 82;
    static final StoredForm<Push> FORM = new StoredForm<>(PushForm::read, PushForm::write);

    private PushForm() {}

    private static Push read(DataInput in) throws IOException {
        Push push = new Push(in.readUTF(), in.readLong(), TopicsState.BYTES.readAll(in));
        for (byte[] content : push.contents()) {
            if (!MessageCodec.isWellFormed(content, 0)) {
                throw new IOException("a message is not one");
            }
        }
        return push;
    }

    private static void write(DataOutput out, Push push) throws IOException {
        out.writeUTF(push.topic());
        out.writeLong(push.guard());
        TopicsState.BYTES.writeAll(out, push.contents());
    }
}
