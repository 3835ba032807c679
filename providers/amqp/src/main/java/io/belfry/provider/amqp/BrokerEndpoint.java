package io.belfry.provider.amqp;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.ConnectionFactory;
import io.belfry.spi.ClusterPlan;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Where the AMQP broker is and how to log in, checked. Its text never holds the password. */
record BrokerEndpoint(
        boolean tls, String host, int port, String virtualHost, String username, String password, Resolver resolver) {
    static final String PID = "io.belfry.amqp";

    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    static BrokerEndpoint parse(
            @Nullable String uri, @Nullable String username, @Nullable String password, Resolver resolver)
            throws IOException {
        List<String> missing = new ArrayList<>();
        String address = require("uri", uri, missing).strip();
        String user = require("username", username, missing);
        String secret = require("password", password, missing);
        if (!missing.isEmpty()) {
            throw new IOException("The configuration " + PID + " lacks " + String.join(", ", missing)
                    + ". It needs uri (such as amqp://127.0.0.1:5672/vhost), username and password.");
        }
        URI parsed = parse(address);
        boolean tls = parsed.getScheme().equalsIgnoreCase("amqps");
        int port = parsed.getPort() < 0 ? ConnectionFactory.portOrDefault(-1, tls) : parsed.getPort();
        String virtualHost = parsed.getPath().length() > 1 ? parsed.getPath().substring(1) : "/";
        return new BrokerEndpoint(tls, parsed.getHost(), port, virtualHost, user, secret, resolver);
    }

    /** Parses the URI. No error repeats the text or keeps the parser's exception: a password may be anywhere in it. */
    private static URI parse(String text) throws IOException {
        if (text.contains("@")) {
            throw new IOException("The setting uri of " + PID + " holds a user name or password. Move them to the "
                    + "settings username and password.");
        }
        IOException malformed = new IOException(
                "The setting uri of " + PID + " must read amqp://host:port/vhost or amqps://host:port/vhost.");
        try {
            URI uri = new URI(text);
            if (!text.matches("(?i)amqps?://[^/?#]+(/[^/?#]*)?")
                    || uri.getHost() == null
                    || uri.getPort() == 0
                    || uri.getPort() > 65_535) {
                throw malformed;
            }
            return uri;
        } catch (URISyntaxException e) {
            throw malformed;
        }
    }

    private static String require(String name, @Nullable String value, List<String> missing) {
        if (value == null || value.isBlank()) {
            missing.add(name);
        }
        return Objects.requireNonNullElse(value, "");
    }

    /** The addresses that may be tried now. Without TLS they are the very ones that were checked, not the name. */
    List<Address> addresses(ClusterPlan plan) throws AmqpRefusal {
        InetAddress[] found;
        try {
            found = resolver.resolve(host);
        } catch (UnknownHostException e) {
            throw new AmqpRefusal(
                    "The AMQP broker's host " + host + " does not resolve. Correct the setting uri of " + PID + ".");
        }
        if (tls) {
            return List.of(new Address(host, port));
        }
        if (!plan.insecureNetwork() && !Arrays.stream(found).allMatch(InetAddress::isLoopbackAddress)) {
            throw new AmqpRefusal("The AMQP broker " + this + " is not on a loopback address, so the password and all "
                    + "events would travel in the clear. Use amqps://, or on a network that you trust, set "
                    + "insecure.network=true.");
        }
        return Arrays.stream(found)
                .map(address -> new Address(address.getHostAddress(), port))
                .toList();
    }

    ConnectionFactory newFactory() throws AmqpRefusal {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setVirtualHost(virtualHost);
        factory.setUsername(username);
        factory.setPassword(password);
        if (tls) {
            try {
                factory.useSslProtocol(SSLContext.getDefault());
            } catch (NoSuchAlgorithmException e) {
                throw new AmqpRefusal(
                        "The JVM cannot start TLS. Check its javax.net.ssl properties: " + e.getMessage());
            }
        }
        return factory;
    }

    @Override
    public String toString() {
        return (tls ? "amqps://" : "amqp://") + host + ":" + port + "/" + (virtualHost.equals("/") ? "" : virtualHost);
    }
}
