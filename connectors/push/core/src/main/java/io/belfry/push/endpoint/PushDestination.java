package io.belfry.push.endpoint;

import static io.belfry.api.queue.TopicAttributes.PUSH_ENDPOINT;

import io.belfry.api.queue.Message;
import io.belfry.spi.push.Pusher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** An allowed endpoint with its pusher and attributes, checked. Topics with equal ones share links. Immutable. */
public final class PushDestination {
    private static final Set<String> OF_EVERY_PUSHER =
            Set.of(PUSH_ENDPOINT, "verify-ssl", "ca-location", "user-name", "password");

    private static final Map<String, String> FEATURES = Map.of(
            "http", "belfry-push-http",
            "https", "belfry-push-http",
            "amqp", "belfry-push-amqp",
            "amqps", "belfry-push-amqp",
            "kafka", "belfry-push-kafka");

    final Url url;
    final int port;
    final Optional<String> user;
    final Optional<String> password;
    final Trust trust;
    final AllowList allowed;

    private final Map<String, String> attributes;
    private final Pusher pusher;
    private final int hash;

    private PushDestination(Map<String, String> attributes, Url url, Pusher pusher, AllowList allowed) {
        this.attributes = Map.copyOf(attributes);
        this.url = url;
        this.pusher = pusher;
        this.allowed = allowed;
        port = url.port() > 0 ? url.port() : pusher.schemes().getOrDefault(url.scheme(), 0);
        user = attribute("user-name").or(url::user);
        password = attribute("password").or(url::password);
        trust = new Trust(choice("verify-ssl", List.of("true", "false")).equals("true"), attribute("ca-location"));
        hash = attributes.hashCode();
    }

    /**
     * Judges a topic's attributes, without the network.
     *
     * @param pushers by scheme
     * @throws IllegalArgumentException naming the fault, and no password
     */
    public static PushDestination of(Map<String, String> attributes, Map<String, Pusher> pushers, AllowList allowed) {
        Url url = Url.parse(attributes.getOrDefault(PUSH_ENDPOINT, ""));
        Pusher pusher = pushers.get(url.scheme());
        if (pusher == null) {
            String feature = FEATURES.get(url.scheme());
            throw new IllegalArgumentException(SecretRedactor.shorten(
                    "No pusher is installed for " + url.scheme() + "://. "
                            + (feature == null
                                    ? "Belfry has them for " + String.join(", ", new TreeSet<>(FEATURES.keySet())) + "."
                                    : "Install the feature " + feature + " on every member.")));
        }
        PushDestination destination = new PushDestination(attributes, url, pusher, allowed);
        destination.redacting(destination::check);
        return destination;
    }

    private void check() {
        Set<String> unknown = new TreeSet<>(attributes.keySet());
        unknown.removeAll(OF_EVERY_PUSHER);
        unknown.removeAll(pusher.attributes());
        if (!unknown.isEmpty()) {
            throw new IllegalArgumentException("A topic that is pushed to " + url.scheme() + ":// has no attribute "
                    + String.join(", ", unknown) + ". Its pusher adds " + new TreeSet<>(pusher.attributes())
                    + ". An empty value removes an attribute.");
        }
        if (password.isPresent() && user.isEmpty()) {
            throw new IllegalArgumentException("The endpoint has a password and no user.");
        }
        if (url.resource().contains("@") && !allowed.allows(url.host(), port)) {
            // An unencoded slash in a password makes the login parse as the host and port, so the error must not quote
            // them.
            throw new IllegalArgumentException("The endpoint is not allowed. Percent-encode its password, or add its "
                    + "host to " + AllowList.SETTING + ".");
        }
        allowed.require(url.host().text(), port);
        pusher.check(offline());
    }

    /** Throws an {@link IllegalArgumentException} for a message that its pusher could never send. */
    public void check(List<Message> messages) {
        EndpointConnector endpoint = offline();
        redacting(() -> messages.forEach(message -> pusher.check(endpoint, message)));
    }

    private void redacting(Runnable check) {
        try {
            check.run();
        } catch (RuntimeException | LinkageError e) {
            throw new IllegalArgumentException(secrets().describe(e));
        }
    }

    private EndpointConnector offline() {
        EndpointConnector closed = new EndpointConnector(this);
        closed.hangUp();
        return closed;
    }

    /**
     * Reads {@code ca-location}, if there is one.
     *
     * @throws IllegalArgumentException which tells nothing about the file
     */
    public void checkFiles() {
        trust.checkFile();
    }

    /** The pusher for its protocol. */
    public Pusher pusher() {
        return pusher;
    }

    /** Its host and port. */
    public String server() {
        return url.host().text() + ":" + port;
    }

    /** Returns a redactor that keeps its password out of error messages. */
    public SecretRedactor secrets() {
        return new SecretRedactor(user, password);
    }

    Optional<String> attribute(String name) {
        return Optional.ofNullable(attributes.get(name));
    }

    String choice(String name, List<String> words) {
        String value = attributes.getOrDefault(name, words.get(0));
        return words.stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException(name + " must be one of " + String.join(", ", words) + "."));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PushDestination that
                && pusher.equals(that.pusher)
                && attributes.equals(that.attributes)
                && allowed.equals(that.allowed);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
