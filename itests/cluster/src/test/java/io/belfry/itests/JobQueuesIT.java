package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real Celery and real Spring Cloud AWS, given an endpoint, a key and, behind the proxy, its certificate. */
@Tag("long")
@ExtendWith(SharedNodes.class)
class JobQueuesIT {
    private static final int JOBS = 1000;

    private final List<Process> started = new ArrayList<>();
    private Nginx proxy;
    private URI endpoint;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        for (Process process : started) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
        if (proxy != null) {
            proxy.close();
        }
        List.of("celery", "spring", "spring.fifo")
                .forEach(topic -> node(1).exec("belfry:topic-delete --force " + topic));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void celeryWorksOffItsJobs(boolean proxied) throws IOException {
        Installed.require(
                Programs.run(Programs.command(node(1), Programs.PYTHON, "-c", "import boto3, celery, pycurl"))
                                .exit()
                        == 0,
                "This needs Debian's packages python3-boto3, python3-celery and python3-pycurl.");
        connect(proxied);
        Files.copy(
                SharedNodes.CHECKOUT.resolve("itests/cluster/src/test/resources/celery_jobs.py"),
                folder.resolve("celery_jobs.py"));

        start(Programs.PYTHON, "-m", "celery", "-A", "celery_jobs", "worker", "--concurrency", "2");
        start(Programs.PYTHON, "celery_jobs.py", Integer.toString(JOBS));

        awaitEachJobOnce("celery");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void springWorksOffItsJobs(boolean proxied) throws IOException {
        connect(proxied);
        Path built = SharedNodes.CHECKOUT.resolve("itests/spring-sqs/target");
        Path jdk = Path.of(System.getProperty("java.home"), "bin");
        List<String> command = new ArrayList<>(List.of(
                jdk.resolve("java").toString(), "-XX:TieredStopAtLevel=1", "-Dspring.cloud.aws.endpoint=" + endpoint));
        if (proxied) {
            String store = folder.resolve("trust.p12").toString();
            assertThat(Programs.run(new ProcessBuilder(
                                    jdk.resolve("keytool").toString(),
                                    "-importcert",
                                    "-noprompt",
                                    "-storepass",
                                    "for-tests",
                                    "-keystore",
                                    store,
                                    "-file",
                                    proxy.certificate().toString()))
                            .exit())
                    .isZero();
            command.addAll(
                    List.of("-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStorePassword=for-tests"));
        }
        command.addAll(List.of(
                "-cp",
                built.resolve("classes") + ":" + built.resolve("lib/*"),
                "io.belfry.itests.spring.Jobs",
                Integer.toString(JOBS)));

        start(command.toArray(String[]::new));

        awaitEachJobOnce("spring", "spring.fifo");
    }

    private void connect(boolean proxied) throws IOException {
        Files.createFile(folder.resolve("done"));
        proxy = proxied ? Nginx.before(node(2).http().endpoint(), folder) : null;
        endpoint = proxied ? proxy.endpoint() : node(2).http().endpoint();
    }

    private void start(String... words) throws IOException {
        ProcessBuilder command = Programs.command(node(2), words).directory(folder.toFile());
        command.environment().put("AWS_ENDPOINT_URL", endpoint.toString());
        command.environment().put("BROKER", "sqs://" + endpoint.getAuthority());
        command.environment().put("DONE", folder.resolve("done").toString());
        if (proxy != null) {
            command.environment().put("AWS_CA_BUNDLE", proxy.certificate().toString());
        }
        started.add(command.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("output").toFile()))
                .start());
    }

    private void awaitEachJobOnce(String... queues) throws IOException {
        eventually()
                .atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    assertThat(Files.readAllLines(folder.resolve("done")).size())
                            .as(Files.readString(folder.resolve("output")))
                            .isGreaterThanOrEqualTo(JOBS);
                    for (String queue : queues) {
                        assertThat(node(1).json("belfry:consumers --json " + queue)
                                        .required(0)
                                        .path("lag")
                                        .asInt(-1))
                                .isZero();
                    }
                });
        assertThat(Files.readAllLines(folder.resolve("done")))
                .map(Integer::valueOf)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, JOBS).boxed().toList());
        assertThat(Files.readString(folder.resolve("output"))).doesNotContain("ERROR", "Traceback");
    }
}
