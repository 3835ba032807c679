package io.belfry.log.proposal;

import io.belfry.log.internal.StateMachine;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The last batch of each recent session, with its results. It is replicated state. For one thread at a time. */
final class ClientSessions {
    /** More than a cluster can have members. Part of the format: every replica must forget alike. */
    private static final int MAX_SESSIONS = 1024;

    private record Last(UUID session, long sequence, List<byte[]> results) {}

    /** The one that has been silent longest comes first. */
    private final Map<UUID, Last> sessions = new LinkedHashMap<>();

    /** Applies a batch, unless it has been applied before or its sender has given up on it and gone on. */
    List<byte[]> applyOnce(CommandBatch batch, StateMachine machine) throws IOException {
        Last last = sessions.get(batch.session());
        if (last != null && batch.sequence() <= last.sequence()) {
            return batch.sequence() == last.sequence() ? last.results() : List.of();
        }
        List<byte[]> results = new ArrayList<>(batch.commands().size());
        for (byte[] command : batch.commands()) {
            results.add(machine.apply(command));
        }
        sessions.remove(batch.session());
        sessions.put(batch.session(), new Last(batch.session(), batch.sequence(), results));
        if (sessions.size() > MAX_SESSIONS) {
            sessions.remove(sessions.keySet().iterator().next());
        }
        return results;
    }

    StateMachine.Image capture() {
        List<Last> all = List.copyOf(sessions.values());
        return out -> {
            out.writeInt(all.size());
            for (Last last : all) {
                out.writeLong(last.session().getMostSignificantBits());
                out.writeLong(last.session().getLeastSignificantBits());
                out.writeLong(last.sequence());
                Blocks.write(out, last.results());
            }
        };
    }

    void restore(DataInput in) throws IOException {
        sessions.clear();
        for (int left = in.readInt(); left > 0; left--) {
            Last last = new Last(new UUID(in.readLong(), in.readLong()), in.readLong(), Blocks.read(in));
            sessions.put(last.session(), last);
        }
    }
}
