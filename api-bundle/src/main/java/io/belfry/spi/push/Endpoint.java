package io.belfry.spi.push;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A topic's {@code push-endpoint} and attributes, and the guarded way to reach it. Safe for any thread. */
@ProviderType
public interface Endpoint {
    /** The URL's scheme, in lower case. */
    String scheme();

    /** Its host, in lower case. An IPv6 address is in brackets. */
    String host();

    /** Its port, or the scheme's default. */
    int port();

    /** Its path and query, still percent-encoded, or the empty string. */
    String resource();

    /** The user to log in as, decoded. */
    Optional<String> user();

    /** That user's password, decoded. */
    Optional<String> password();

    /** The value of one of {@link Pusher#attributes}, if the topic has it. */
    Optional<String> attribute(String name);

    /**
     * The value of an attribute that is one of some words, in any case, or else the first of them.
     *
     * @throws IllegalArgumentException if the topic has another value
     */
    String choice(String name, List<String> words);

    /**
     * The value of an attribute that is a positive whole number, or else the fallback.
     *
     * @throws IllegalArgumentException if the topic has another value
     */
    int number(String name, int fallback);

    /**
     * Holds a further host to the allow-list, without the network. The URL's own host has been.
     *
     * @throws IllegalArgumentException if it is not on the list
     */
    void requireAllowed(String host, int port);

    /**
     * Connects to a host on the allow-list, at the address that was checked and through no proxy. Not for use in
     * {@link Pusher#check}. The socket ends with the link at the latest.
     *
     * @param tls whether to shake hands too, as the topic's {@code verify-ssl} and {@code ca-location} say
     */
    Socket dial(String host, int port, boolean tls) throws IOException;
}
