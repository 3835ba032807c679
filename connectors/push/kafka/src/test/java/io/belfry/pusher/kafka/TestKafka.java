package io.belfry.pusher.kafka;

import static io.belfry.testkit.internal.contract.ServerPorts.freePort;

import io.belfry.push.TestCertificate;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * A real Kafka broker in this JVM, with every port on loopback. One port is open; another wants TLS and a login, and is
 * advertised as localhost. It can stop, and return with its data.
 */
public final class TestKafka implements AutoCloseable {
    public static final String USER = "belfry";

    private final int port = freePort();
    private final int securePort = freePort();
    private final Map<String, Object> settings = new HashMap<>();
    private KafkaRaftServer server;

    /** Starts it, with one password for every mechanism. */
    public TestKafka(String password) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "kafka");
        String controller = "127.0.0.1:" + freePort();
        String open = "OPEN://127.0.0.1:" + port;
        String scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;";
        TestCertificate certificate = TestCertificate.shared();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("log.dirs", folder.toString());
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("inter.broker.listener.name", "OPEN");
        settings.put("listeners", open + ",SECURE://127.0.0.1:" + securePort + ",CONTROLLER://" + controller);
        settings.put("advertised.listeners", open + ",SECURE://localhost:" + securePort);
        settings.put("listener.security.protocol.map", "OPEN:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURE:SASL_SSL");
        settings.put("ssl.keystore.type", "PKCS12");
        settings.put("ssl.keystore.location", certificate.keyStore().toString());
        settings.put("ssl.keystore.password", certificate.password());
        settings.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512");
        settings.put(
                "listener.name.secure.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_" + USER + "=\""
                        + password.replace("\"", "\\\"") + "\";");
        settings.put("listener.name.secure.scram-sha-256.sasl.jaas.config", scram);
        settings.put("listener.name.secure.scram-sha-512.sasl.jaas.config", scram);
        settings.put("num.network.threads", "1");
        settings.put("num.io.threads", "2");
        settings.put("log.cleaner.dedupe.buffer.size", "2097152");
        settings.put("log.index.size.max.bytes", "65536");
        settings.put("broker.heartbeat.interval.ms", "200");
        settings.put("broker.session.timeout.ms", "5000");
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(folder.toString())
                .addDirectory(folder.toString())
                .run();
        start();
        try (Admin admin = admin()) {
            for (ScramMechanism mechanism : List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512)) {
                var login = new UserScramCredentialUpsertion(USER, new ScramCredentialInfo(mechanism, 4_096), password);
                admin.alterUserScramCredentials(List.of(login)).all().get();
            }
        }
    }

    public void start() {
        server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
        server.startup();
    }

    public int port() {
        return port;
    }

    public int securePort() {
        return securePort;
    }

    public String url() {
        return "kafka://127.0.0.1:" + port;
    }

    Admin admin() {
        return Admin.create(client());
    }

    /** All that the first partition of a topic holds, as Kafka's own consumer reads it. */
    public List<ConsumerRecord<String, String>> records(String topic) {
        return records(topic, 0);
    }

    List<ConsumerRecord<String, String>> records(String topic, int number) {
        try (var consumer = new KafkaConsumer<>(client(), new StringDeserializer(), new StringDeserializer())) {
            TopicPartition partition = new TopicPartition(topic, number);
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (records.size() < end) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    public List<String> bodies(String topic) {
        return records(topic).stream().map(ConsumerRecord::value).toList();
    }

    private Map<String, Object> client() {
        return Map.of("bootstrap.servers", "127.0.0.1:" + port, "fetch.max.wait.ms", 10, "enable.metrics.push", false);
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
