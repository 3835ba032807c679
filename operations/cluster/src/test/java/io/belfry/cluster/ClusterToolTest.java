package io.belfry.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the tool does before any node runs. The rest is tested on real nodes, in itests. */
class ClusterToolTest {
    @TempDir
    Path folder;

    private final int basePort = LocalCluster.freeBasePort(3);
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dance                   | 2 | index 0: 'dance'
            up --nodes 0            | 2 | --nodes must be a number from 1 to 10
            up --nodes=many         | 2 | but is "many"
            up --nodes              | 2 | for option '--nodes'
            up --provider pigeon    | 2 | Use akka, pekko or hazelcast
            up now                  | 2 | index 1: 'now'
            exec 1                  | 2 | Missing required parameter
            exec 1 echo hello       | 2 | Put it in quotes
            start                   | 2 | Missing required parameter: 'N'
            down --force            | 2 | Unknown option: '--force'
            env 1                   | 1 | There is no cluster in
            exec 1 echo             | 1 | There is no cluster in
            """)
    void aWrongCommandLineIsExplainedAndMakesNoFile(String line, int exit, String message) {
        assertThat(run(line)).isEqualTo(exit);
        assertThat(err.toString(UTF_8)).contains(message);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"help, Send SIGKILL", "--help, BELFRY_BASE_PORT", "up --help, --no-keys"})
    void helpIsGivenHoweverItIsAskedFor(String line, String words) {
        assertThat(run(line)).isZero();
        assertThat(out.toString(UTF_8)).contains(words);
    }

    @Test
    void aTakenPortIsNamedBeforeAnythingStarts() throws IOException {
        int port = Port.SSH.of(basePort, 2);
        try (var taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(run("up")).isOne();
        }
        assertThat(err.toString(UTF_8)).contains("Port " + port, "node-2", "BELFRY_BASE_PORT");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFolderThatTheToolDidNotMakeIsNeitherUsedNorWiped() throws IOException {
        Path notes =
                Files.writeString(Files.createDirectory(folder.resolve("karaf")).resolve("notes"), "mine");

        assertThat(run("up")).isOne();
        assertThat(run("down --wipe")).isZero();

        assertThat(err.toString(UTF_8)).contains("is in the way");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void wipingKeepsTheUsersFilesAndFollowsNoLink() throws IOException {
        ClusterLayout.make(1, basePort).write(folder);
        Path mine = Files.createDirectory(folder.resolve("node-7"));
        Path notes = Files.writeString(mine.resolve("notes"), "mine");
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("node-1")).resolve("link"), mine);

        assertThat(run("down --wipe")).isZero();

        assertThat(folder.toFile().list()).containsExactly("node-7");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aProcessThatHasInheritedANodesIdGetsNoSignal() throws IOException {
        Process stranger = new ProcessBuilder("cat").start();
        try {
            ClusterLayout.make(1, basePort).write(folder);
            Files.writeString(
                    Files.createDirectory(folder.resolve("node-1")).resolve("node.pid"), stranger.pid() + "\n");

            assertThat(run("pid 1")).isOne();
            assertThat(run("kill 1")).isZero();
            assertThat(run("down")).isZero();

            assertThat(stranger.isAlive()).isTrue();
        } finally {
            stranger.destroy();
        }
    }

    @Test
    void aClusterFromBeforeHttpIsStillReadAndEnvSaysHowToGetAKey() throws IOException {
        Files.writeString(
                folder.resolve(ClusterLayout.FILE), "nodes=1\nbase.port=" + basePort + "\nid=1\npassword=2\n");

        assertThat(run("status")).isZero();
        assertThat(run("env 1")).isOne();
        assertThat(err.toString(UTF_8)).contains("bin/cluster down, then bin/cluster up");
    }

    @Test
    void pageGivesANodesAddressAndTheLogin() throws IOException {
        ClusterLayout plan = ClusterLayout.make(2, basePort);
        plan.write(folder);

        assertThat(run("page 2")).isZero();
        assertThat(run("page")).isZero();

        assertThat(out.toString(UTF_8))
                .containsSubsequence(
                        "http://127.0.0.1:" + (basePort + 13) + "/belfry/status",
                        "belfry",
                        plan.password(),
                        "http://127.0.0.1:" + (basePort + 3) + "/belfry/status");
    }

    @Test
    void aSettingReplacesAContinuedLineAndNothingElse() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.cfg"), "# members = x\nmembers = a, \\\n  b\nmembers.more = ${kept}\n");

        NodeFolder.set(file, "members", "c");

        assertThat(file).hasContent("# members = x\nmembers = c\nmembers.more = ${kept}\n");
    }

    private int run(String line) {
        var environment =
                Map.of("BELFRY_CLUSTER_DIR", folder.toString(), "BELFRY_BASE_PORT", Integer.toString(basePort));
        return new ClusterTool(folder, environment, InputStream.nullInputStream(), out, err)
                .run(List.of(line.split(" ")));
    }
}
