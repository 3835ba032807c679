package io.belfry.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.StateMachine;
import io.belfry.node.ShardMachine;
import io.belfry.node.bucket.BucketCommands;
import io.belfry.topic.state.TopicCommand;
import io.belfry.tree.state.TreeCommand;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

/** Holds the bytes of the log and of snapshots to a recording, so that no change of a record moves a field unnoticed. */
class StoredCommandsTest {
    private static final HexFormat HEX = HexFormat.of();

    /** Each line is a command, its result, and the checksum of the snapshot after it. */
    private static final Path RECORDING = Path.of("src/test/resources/stored-commands.txt");

    @Test
    void recordedCommandsGiveTheRecordedResultsAndSnapshots() throws IOException {
        ShardMachine machine = SampleCommands.machines(Scratch.folder());
        ShardMachine restored = SampleCommands.machines(Scratch.folder());
        long millis = 0;
        for (String line : Files.readAllLines(RECORDING)) {
            String[] recorded = line.split(" ", -1);
            millis += 7;
            machine.advance(new LeaderTime(3, millis, 1000 + millis));

            byte[] result = machine.apply(HEX.parseHex(recorded[0]));
            byte[] snapshot = machine.capture().toBytes();
            restored.restore(new DataInputStream(new ByteArrayInputStream(snapshot)));

            assertThat(HEX.formatHex(result)).as(line).isEqualTo(recorded[1]);
            assertThat(checksumOf(snapshot)).as(line).isEqualTo(recorded[2]);
            assertThat(restored.capture().toBytes()).as(line).isEqualTo(snapshot);
        }
        machine.files().close();
    }

    @Test
    void commandsAreWrittenAsTheyWereRecorded() throws IOException {
        for (String line : Files.readAllLines(RECORDING)) {
            byte[] command = HEX.parseHex(line.split(" ", -1)[0]);
            // The first tag is only read.
            if (command[0] > 1) {
                assertThat(decode(command).toBytes()).as(line).isEqualTo(command);
            }
        }
    }

    private static StateMachine.Image decode(byte[] command) throws IOException {
        if (BucketCommands.FORMS.has(command[0])) {
            return BucketCommands.FORMS.decode(command);
        }
        return TopicCommand.FORMS.has(command[0])
                ? TopicCommand.FORMS.decode(command)
                : TreeCommand.FORMS.decode(command);
    }

    private static String checksumOf(byte[] bytes) {
        var crc = new CRC32C();
        crc.update(bytes);
        return Long.toString(crc.getValue());
    }
}
