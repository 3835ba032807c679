package io.belfry.push;

import static io.belfry.push.Pushing.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.spi.push.Pusher;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ManualPusherTest {
    @RegisterExtension
    final Pushing pushing = new Pushing();

    @Test
    void thePusherInTheManualCompilesAgainstTheApiAloneAndDelivers(@TempDir Path folder) throws Exception {
        String sample = Files.readString(Path.of("../../../docs/contributing/writing-a-pusher.md"))
                .split("```(java)?", -1)[1];
        Path source = Files.writeString(folder.resolve("LinePusher.java"), sample);
        Path api = Path.of(
                Pusher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, System.out, "-proc:none", "-nowarn", "-cp", api.toString(), source.toString()))
                .isZero();
        List<String> heard = new CopyOnWriteArrayList<>();

        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Pusher.class.getClassLoader());
                var server = new ScriptedServer(socket -> {
                    var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
                    for (String line = in.readLine(); line != null; line = in.readLine()) {
                        heard.add(line);
                        socket.getOutputStream().write('+');
                    }
                })) {
            pushing.install(loader.loadClass("LinePusher")
                    .asSubclass(Pusher.class)
                    .getConstructor()
                    .newInstance());
            String topic = pushing.create("lines://127.0.0.1:" + server.port());
            pushing.push(topic, numbers(0, 10));
            pushing.awaitConfirmed(topic, 10);
        }

        assertThat(heard).isEqualTo(numbers(0, 10));
    }
}
