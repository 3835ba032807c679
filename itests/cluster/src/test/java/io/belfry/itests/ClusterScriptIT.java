package io.belfry.itests;

import static io.belfry.itests.SharedNodes.node;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Drives the shared nodes through {@code bin/cluster} itself, from another folder and in the C locale. */
@ExtendWith(SharedNodes.class)
class ClusterScriptIT {
    @TempDir
    Path here;

    private record Outcome(int exit, String out, String err) {}

    @Test
    void execPassesTextThroughUnchanged() throws IOException {
        assertThat(bash("cluster exec 1 \"echo 'süd 東  \\$HOME * \\\"x\\\"'\""))
                .isEqualTo(new Outcome(0, "süd 東  $HOME * \"x\"\n", ""));
    }

    @Test
    void aFailedCommandExitsNonZeroWithItsErrorApartFromTheOutput() throws IOException {
        Outcome outcome = bash("cluster exec 1 'echo before; belfry:publish --file missing.json'");

        assertThat(outcome.exit()).isOne();
        assertThat(outcome.out()).isEqualTo("before\n");
        assertThat(outcome.err()).contains("missing.json").doesNotContain("\u001b");
    }

    @Test
    void thousandsOfLinesRunInOneSessionUpToTheFirstFailure() throws IOException {
        Outcome outcome =
                bash("{ seq -f 'echo %g' 0 2999; echo no:such; echo echo late; } >lines; <lines cluster exec 2 -");

        assertThat(outcome.out().lines().map(Integer::valueOf)).isEqualTo(SharedNodes.numbers(0, 3000));
        assertThat(outcome.err()).contains("Line 3001", "no:such");
        assertThat(outcome.exit()).isOne();
    }

    @Test
    void relativeFileNamesMeanTheCallersFolder() throws IOException {
        Files.writeString(here.resolve("in.jsonl"), "{\"event_type\":\"near\",\"payload\":{}}\n");

        Outcome outcome = bash("""
            cluster exec 2 'belfry:subscribe --group console-near --policy all --out out.jsonl near'
            cluster exec 1 'belfry:publish --guarantee at-least-once --file in.jsonl'
            """);

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(here.resolve("out.jsonl")).content().contains("\"near\"").hasLineCount(1);
    }

    @Test
    void hangingUpEndsTheCommand() throws IOException {
        Outcome outcome = bash("""
            "$CLUSTER" exec 2 'belfry:tail anything' &
            until cluster exec 2 'belfry:subscriptions --json' | grep -q anything; do jobs -r | grep -q .; done
            kill $!
            """);

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        SharedNodes.eventually()
                .until(() -> node(2).json("belfry:subscriptions --json").isEmpty());
    }

    @Test
    void aNodeOpensNoJmxPort() {
        assertThat(node(1).exec("bundle:list --no-format -s -t 0"))
                .contains("io.belfry.impl")
                .doesNotContain("org.apache.karaf.management.server");
    }

    @Test
    void aSecondUpIsRefusedAndLeavesTheNodesAlone() throws IOException {
        long pid = node(1).pid();

        assertThat(bash("cluster up").err()).contains("already up");
        assertThat(bash("cluster pid 1").out()).isEqualTo(pid + "\n");
    }

    @Test
    @Tag("long")
    void aFrozenNodeStopsAndThenStartsAgain() throws IOException {
        Outcome outcome = bash("""
            kill -STOP "$(cluster pid 3)"
            cluster stop 3
            cluster exec 3 'echo no' || cluster start 3
            cluster status
            """);

        assertThat(outcome.err()).isEqualTo("node-3 is not running. Start it with: bin/cluster start 3\n");
        assertThat(outcome.out().lines().skip(1))
                .hasSize(3)
                .allMatch(row -> row.matches(".* running .* node-1 node-2 node-3"));
    }

    @Test
    void aWrongPasswordRunsNothing() throws IOException {
        Path plan = SharedNodes.FOLDER.resolve("belfry-cluster.properties");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(plan)))
                .isEqualTo("rw-------");
        String right = Files.readString(plan);
        Files.writeString(plan, right.replace("password=", "password=not"));
        try {
            Outcome outcome = bash("cluster exec 1 'echo ran'");

            assertThat(outcome.out()).isEmpty();
            assertThat(outcome.err()).contains("refused the password");
        } finally {
            Files.writeString(plan, right);
        }
    }

    @Test
    @Tag("ci")
    void theDemoHoldsBesideARunningClusterAndLeavesNoProcess() throws IOException {
        List<Long> ours = SharedNodes.all().stream().map(node -> node.pid()).toList();

        Outcome outcome = bash("TMPDIR=$PWD cluster demo");

        assertThat(outcome.exit()).as("%s%s", outcome.out(), outcome.err()).isZero();
        assertThat(SharedNodes.all()).map(node -> node.pid()).isEqualTo(ours);
        assertThat(ProcessHandle.allProcesses()
                        .map(process -> process.info().commandLine().orElse("")))
                .noneMatch(command -> command.contains(here.toString()));
        assertThat(here).isDirectoryNotContaining(Files::isDirectory);
    }

    /** The script goes through a file, since this JVM's own locale may not carry its text. */
    private Outcome bash(String script) throws IOException {
        Files.writeString(here.resolve("script"), "set -e\ncluster() { \"$CLUSTER\" \"$@\"; }\n" + script);
        var bash = new ProcessBuilder("bash", "script")
                .directory(here.toFile())
                .redirectError(here.resolve("err").toFile());
        bash.environment()
                .putAll(Map.of(
                        "CLUSTER", SharedNodes.CHECKOUT.resolve("bin/cluster").toString(),
                        "BELFRY_CLUSTER_DIR", SharedNodes.FOLDER.toString(),
                        "JAVA_HOME", System.getProperty("java.home"),
                        "LC_ALL", "C"));
        Process process = bash.start();
        process.getOutputStream().close();
        // A pipe, so that a node which kept it open would hang the test.
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.onExit().join().exitValue(), out, Files.readString(here.resolve("err")));
    }
}
