package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.contract.ServerPorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** nginx on loopback, which ends TLS before a server with the manual's settings. */
record Nginx(Process process, URI endpoint, Path certificate) implements AutoCloseable {
    static Nginx before(URI server, Path folder) throws IOException {
        Path program = Installed.onPath("nginx");
        var made = Programs.run(new ProcessBuilder(("openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=proxy"
                                + " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem")
                        .split(" ", -1))
                .directory(folder.toFile()));
        assertThat(made.exit()).as(made.err()).isZero();
        Matcher manual = Pattern.compile("(?s)```nginx\n(.*?)```")
                .matcher(Files.readString(SharedNodes.CHECKOUT.resolve("docs/guide/sqs.md")));
        assertThat(manual.find()).isTrue();
        int port = ServerPorts.freePort();
        Files.writeString(folder.resolve("nginx.conf"), """
                daemon off; master_process off; pid nginx.pid; events {}
                http {
                  access_log off; client_body_temp_path temp; proxy_temp_path temp;
                  fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
                  server { listen 127.0.0.1:%d ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; %s }
                }
                """.formatted(
                        port, manual.group(1).replace("http://127.0.0.1:8181", server.toString())));
        Process process = new ProcessBuilder(
                        program.toString(), "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("nginx.log").toFile())
                .start();
        eventually().ignoreExceptions().untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
        return new Nginx(process, URI.create("https://127.0.0.1:" + port), folder.resolve("cert.pem"));
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
