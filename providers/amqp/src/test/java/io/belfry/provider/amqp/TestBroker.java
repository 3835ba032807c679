package io.belfry.provider.amqp;

import io.belfry.testkit.internal.contract.ServerPorts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.server.SystemLauncher;

/**
 * The one AMQP broker of this JVM's tests, on loopback: the RabbitMQ that {@code .ci/rabbitmq} runs around the build,
 * or else an embedded Qpid Broker-J, which ends with the JVM.
 */
public abstract class TestBroker {
    /** The user, and also the virtual host. */
    public static final String USER = "belfry";

    static final String RABBITMQ_CONTROL = "BELFRY_RABBITMQ_CONTROL";

    private static TestBroker shared;

    private final int port;
    private final String password;

    private TestBroker(int port, String password) {
        this.port = port;
        this.password = password;
    }

    /** Returns the broker, running. */
    public static synchronized TestBroker shared() {
        if (shared == null) {
            try {
                shared = System.getenv(RABBITMQ_CONTROL) == null ? new Qpid() : new RabbitMq();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String uri() {
        return "amqp://127.0.0.1:" + port + "/" + USER;
    }

    public String password() {
        return password;
    }

    public AmqpPubSubProxy newProvider() {
        return new AmqpPubSubProxy(uri(), USER, password);
    }

    /** Starts it again after {@link #stop}, on the same port. */
    public abstract void start() throws Exception;

    public abstract void stop() throws Exception;

    static void controlRabbitMq(String verb) throws IOException, InterruptedException {
        Process control = new ProcessBuilder(System.getenv(RABBITMQ_CONTROL), verb)
                .redirectErrorStream(true)
                .start();
        String output = new String(control.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (control.waitFor() != 0) {
            throw new IOException("RabbitMQ did not " + verb + ": " + output);
        }
    }

    private static final class RabbitMq extends TestBroker {
        RabbitMq() {
            super(Integer.parseInt(System.getenv("BELFRY_RABBITMQ_PORT")), System.getenv("BELFRY_RABBITMQ_PASSWORD"));
        }

        @Override
        public void start() throws IOException, InterruptedException {
            controlRabbitMq("start");
        }

        @Override
        public void stop() throws IOException, InterruptedException {
            controlRabbitMq("stop");
        }
    }

    private static final class Qpid extends TestBroker {
        private final Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "qpid");
        private SystemLauncher launcher;

        Qpid() throws IOException {
            super(ServerPorts.freePort(), UUID.randomUUID().toString());
            start();
        }

        @Override
        public void start() throws IOException {
            Map<String, String> context = Map.of(
                    "belfry.port", Integer.toString(port()),
                    "belfry.password", password(),
                    "qpid.work_dir", folder.toAbsolutePath().toString());
            launcher = new SystemLauncher();
            try {
                launcher.startup(Map.of(
                        "type",
                        "Memory",
                        "initialConfigurationLocation",
                        TestBroker.class.getResource("qpid.json").toExternalForm(),
                        "startupLoggedToSystemOut",
                        false,
                        "context",
                        context));
            } catch (Exception e) {
                throw new IOException("Qpid did not start.", e);
            }
        }

        @Override
        public void stop() {
            launcher.shutdown();
        }
    }
}
