package io.belfry.topic.reading;

import io.belfry.log.internal.ReplicatedLog;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.state.Receive;

/** An entry as a replica has read it, for the member that was called to decode and sign. */
public record ReadEntry(Receive.Leased lease, StoredEntry stored, boolean isLeased) {
    private static final StoredForm<byte[]> BYTES = StoredForm.bytes(ReplicatedLog.MAX_COMMAND_BYTES);

    public static final StoredForm<ReadEntry> FORM = StoredForm.fields(
            ReadEntry.class,
            Receive.Leased.FORM,
            new StoredForm<StoredEntry>(
                    in -> StoredEntry.parse(BYTES.read(in)), (out, entry) -> BYTES.write(out, entry.bytes())),
            StoredForm.FLAG);
}
