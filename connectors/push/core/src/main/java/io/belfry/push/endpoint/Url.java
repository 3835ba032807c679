package io.belfry.push.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * A {@code push-endpoint}, taken apart.
 *
 * @param port 0 where none was written
 */
record Url(
        String scheme, Optional<String> user, Optional<String> password, EndpointHost host, int port, String resource) {
    private static final int MAX_LENGTH = 4_096;

    /** Parses the URL. No error repeats the text or keeps the parser's exception: a password may be anywhere in it. */
    static Url parse(String text) {
        URI uri;
        try {
            uri = new URI(new URI(text).toASCIIString());
        } catch (URISyntaxException e) {
            throw malformed();
        }
        String authority = uri.getRawAuthority();
        if (text.length() > MAX_LENGTH || uri.getScheme() == null || authority == null || uri.getFragment() != null) {
            throw malformed();
        }
        // URI itself gives up on a host with an underscore.
        int at = authority.lastIndexOf('@');
        EndpointHost.WithPort place =
                EndpointHost.parseWithPort(authority.substring(at + 1)).orElseThrow(Url::malformed);
        String[] login = at < 0 ? new String[0] : authority.substring(0, at).split(":", 2);
        return new Url(
                uri.getScheme().toLowerCase(Locale.ROOT),
                login.length > 0 ? decode(login[0]) : Optional.empty(),
                login.length > 1 ? decode(login[1]) : Optional.empty(),
                place.host(),
                place.port(),
                Objects.toString(uri.getRawPath(), "") + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
    }

    private static Optional<String> decode(String part) {
        return Optional.of(URLDecoder.decode(part.replace("+", "%2B"), UTF_8)).filter(text -> !text.isEmpty());
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                "push-endpoint must read scheme://[user:password@]host[:port][/path], in at " + "most " + MAX_LENGTH
                        + " characters, with any special ones percent-encoded.");
    }

    @Override
    public String toString() {
        return scheme + "://" + host.text() + (port == 0 ? "" : ":" + port);
    }
}
