package io.belfry.provider.hazelcast;

import static io.belfry.provider.hazelcast.HazelcastNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.testkit.internal.contract.ListedMember;
import io.belfry.testkit.internal.contract.LoopbackMember;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One of two members runs in a JVM whose wall clock libfaketime moves. */
@Tag("ci")
class ClockStepTest {
    /** Sends a frame each tenth of a second, until its input ends. */
    public static final class Stepped {
        public static void main(String[] ports) throws IOException {
            var node = new HazelcastNodes()
                    .start(
                            new ListedMember("b", "127.0.0.1", Integer.parseInt(ports[1])),
                            new ListedMember("a", "127.0.0.1", Integer.parseInt(ports[0])));
            var unused = Executors.newSingleThreadScheduledExecutor()
                    .scheduleWithFixedDelay(() -> node.session.send("a", new byte[1]), 0, 100, TimeUnit.MILLISECONDS);
            System.in.readAllBytes();
            Runtime.getRuntime().halt(0);
        }
    }

    @RegisterExtension
    final HazelcastNodes nodes = new HazelcastNodes();

    @Test
    void aStepOfOneClockCostsNoMembership(@TempDir Path folder) throws Exception {
        Optional<Path> library = Stream.of("x86_64", "aarch64")
                .map(machine -> Path.of("/usr/lib", machine + "-linux-gnu", "faketime/libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findAny();
        assumeTrue(library.isPresent(), "libfaketime is not installed");
        Path offset = Files.writeString(folder.resolve("offset"), "+0\n");
        LoopbackMember a = LoopbackMember.vacant("a");
        LoopbackMember b = LoopbackMember.vacant("b");
        var steady = nodes.start(a, b);
        var other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Stepped.class.getName(),
                        String.valueOf(a.port()),
                        String.valueOf(b.port()))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        other.environment()
                .putAll(Map.of(
                        "LD_PRELOAD", library.get().toString(),
                        "FAKETIME_TIMESTAMP_FILE", offset.toString(),
                        "FAKETIME_CACHE_DURATION", "1",
                        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                        "FAKETIME_FORCE_MONOTONIC_FIX", "0"));
        Process stepped = other.start();
        try {
            eventually(() -> assertThat(steady.frames).hasValueGreaterThan(20));
            var members = List.copyOf(steady.hazelcast().getClusterService().getMembers());

            Files.move(Files.writeString(folder.resolve("next"), "+30\n"), offset, StandardCopyOption.ATOMIC_MOVE);
            steady.frames.set(0);

            // Twice as long as a member may be silent.
            eventually(() -> assertThat(steady.frames).hasValueGreaterThan(110));
            assertThat(steady.hazelcast().getClusterService().getMembers()).containsExactlyElementsOf(members);
        } finally {
            stepped.getOutputStream().close();
            stepped.waitFor();
        }
    }
}
