package io.belfry.cluster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PlainOutputTest {
    @Test
    void colourIsDroppedAndTextKeptHoweverTheBytesAreSplit() throws IOException {
        String text = "[süd] 東".repeat(3000);
        var socket = new ByteArrayOutputStream();
        var output = new PlainOutput(AgentMessage.Kind.OUT, socket);

        for (byte next : "\u001b[1;31mred\u001b[m ".getBytes(UTF_8)) {
            output.write(next);
            output.flush();
        }
        output.write(text.getBytes(UTF_8));
        output.flush();

        var received = new ByteArrayOutputStream();
        var frames = new DataInputStream(new ByteArrayInputStream(socket.toByteArray()));
        while (frames.available() > 0) {
            AgentMessage.read(frames, AgentMessage.MAX_BYTES).copyTo(received);
        }
        assertThat(received.toString(UTF_8)).isEqualTo("red " + text);
    }
}
