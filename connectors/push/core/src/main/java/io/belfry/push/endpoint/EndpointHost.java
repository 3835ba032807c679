package io.belfry.push.endpoint;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name or an address, told apart without a look-up. Addresses have one spelling: forms such as {@code 127.1} and
 * {@code 0x7f000001}, which resolvers read in different ways, are neither.
 *
 * @param text in lower case, an IPv6 address in brackets
 */
record EndpointHost(String text, @Nullable InetAddress address) {
    private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern ADDRESS =
            Pattern.compile("(" + OCTET + "\\.){3}" + OCTET + "|\\[[0-9a-f]*:[0-9a-f:.]+]");
    private static final Pattern NAME =
            Pattern.compile("([a-z0-9_-]+\\.)*(?![0-9]+\\.?$|0x[0-9a-f]*\\.?$)[a-z0-9_-]+\\.?");
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):([0-9]{1,5})");

    /** A host with its port, which is 0 where none was written. */
    record WithPort(EndpointHost host, int port) {}

    static Optional<EndpointHost> parse(String written) {
        if (written.length() > 255) {
            return Optional.empty();
        }
        String lower = written.toLowerCase(Locale.ROOT);
        String text = lower.contains(":") && !lower.startsWith("[") ? "[" + lower + "]" : lower;
        if (ADDRESS.matcher(text).matches()) {
            try {
                return Optional.of(new EndpointHost(text, InetAddress.getAllByName(text)[0]));
            } catch (UnknownHostException e) {
                return Optional.empty();
            }
        }
        return NAME.matcher(text).matches() ? Optional.of(new EndpointHost(text, null)) : Optional.empty();
    }

    static Optional<WithPort> parseWithPort(String written) {
        Matcher parts = WITH_PORT.matcher(written);
        if (!parts.matches()) {
            return parse(written).map(host -> new WithPort(host, 0));
        }
        int port = Integer.parseInt(parts.group(2));
        return parse(parts.group(1)).filter(host -> port > 0 && port <= 65_535).map(host -> new WithPort(host, port));
    }

    /** As certificates and the allow-list have it, without brackets or a final dot. */
    String bare() {
        return text.replaceAll("^\\[|[].]$", "");
    }
}
