package io.belfry.log.proposal;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.log.internal.StateMachine;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ClientSessionsTest {
    private static final UUID SESSION = new UUID(1, 2);

    private final Tally machine = new Tally();
    private final ClientSessions sessions = new ClientSessions();

    /** Answers each command with how many it has applied. */
    private static final class Tally implements StateMachine {
        private byte applied;

        @Override
        public byte[] apply(byte[] command) {
            return new byte[] {++applied};
        }

        @Override
        public Image capture() {
            return out -> out.writeByte(applied);
        }

        @Override
        public void restore(DataInput in) throws IOException {
            applied = in.readByte();
        }

        @Override
        public void reset() {
            applied = 0;
        }

        @Override
        public long revision() {
            return applied;
        }
    }

    @Test
    void aRetriedBatchIsAppliedOnceAndAnsweredAlikeEvenAfterASnapshot() throws IOException {
        List<byte[]> first = sessions.applyOnce(batch(SESSION, 1), machine);
        var restored = new ClientSessions();
        restored.restore(
                new DataInputStream(new ByteArrayInputStream(sessions.capture().toBytes())));

        assertThat(restored.applyOnce(batch(SESSION, 1), machine)).containsExactlyElementsOf(first);
        assertThat(machine.revision()).isEqualTo(2);
    }

    @Test
    void aBatchThatComesAfterItsSuccessorIsNotAppliedButAnotherSessionsIs() throws IOException {
        sessions.applyOnce(batch(SESSION, 2), machine);

        assertThat(sessions.applyOnce(batch(SESSION, 1), machine)).isEmpty();
        assertThat(sessions.applyOnce(batch(new UUID(3, 4), 1), machine))
                .containsExactly(new byte[] {3}, new byte[] {4});
    }

    private static CommandBatch batch(UUID session, long sequence) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(
                new CommandBatch(session, sequence, List.of(new byte[1], new byte[0])).encode()));
        return CommandBatch.decode(in.readByte(), in);
    }
}
