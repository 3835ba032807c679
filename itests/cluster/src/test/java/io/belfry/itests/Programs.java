package io.belfry.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.cluster.KarafNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Debian's AWS clients. They are given a node's key, and nothing of the user's that could lead them off this machine. */
final class Programs {
    static final String PYTHON = System.getProperty("belfry.python", "/usr/bin/python3");
    static final String CLI = "/usr/bin/aws";

    record Outcome(int exit, String out, String err) {}

    private Programs() {}

    static void require(KarafNode node) throws IOException {
        boolean present = Files.isExecutable(Path.of(CLI))
                && Files.isExecutable(Path.of(PYTHON))
                && run(command(node, PYTHON, "-c", "import importlib.util as u; exit(not u.find_spec('boto3'))"))
                                .exit()
                        == 0;
        Installed.require(present, "This needs Debian's packages python3-boto3 and awscli.");
    }

    static ProcessBuilder command(KarafNode node, String... words) {
        var builder = new ProcessBuilder(words).directory(SharedNodes.CHECKOUT.toFile());
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.putAll(node.http().awsEnvironment());
        environment.putAll(Map.of(
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_MAX_ATTEMPTS",
                "1",
                "AWS_PAGER",
                "",
                "HOME",
                SharedNodes.FOLDER.resolve("no home").toString(),
                "PATH",
                "/usr/bin:" + System.getenv("PATH"),
                "LC_ALL",
                "C.UTF-8",
                "JAVA_HOME",
                System.getProperty("java.home"),
                "BELFRY_NO_BUILD",
                "true",
                "BELFRY_CLUSTER_DIR",
                SharedNodes.FOLDER.toString()));
        return builder;
    }

    static Outcome run(ProcessBuilder command) throws IOException {
        Path err = Files.createTempFile("belfry", null);
        try {
            Process process = command.redirectError(err.toFile()).start();
            process.getOutputStream().close();
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Outcome(process.onExit().join().exitValue(), out, Files.readString(err));
        } finally {
            Files.delete(err);
        }
    }
}
