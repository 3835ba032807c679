package io.belfry.push.endpoint;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The hosts that may be pushed to. A host is judged as it is written, so a name that is not listed is never looked up.
 * Immutable.
 */
public record AllowList(List<Rule> rules) {
    /** The setting's name, as error messages give it. */
    static final String SETTING = "the setting allowed.endpoints of io.belfry.push";

    private static final Pattern RANGE = Pattern.compile("(.+)/([0-9]{1,3})");

    /** The IPv6 prefixes that embed an IPv4 address: IPv4-compatible, IPv4-mapped and NAT64. */
    private static final Set<String> AROUND_IPV4 =
            Set.of("000000000000000000000000", "00000000000000000000ffff", "0064ff9b0000000000000000");

    sealed interface Rule {
        boolean covers(EndpointHost host, int port);
    }

    private record Name(String name, boolean below, int port) implements Rule {
        @Override
        public boolean covers(EndpointHost host, int dialled) {
            return host.address() == null
                    && (port == 0 || port == dialled)
                    && (below ? host.bare().endsWith("." + name) : host.bare().equals(name));
        }
    }

    private record Range(InetAddress base, int bits, int port) implements Rule {
        @Override
        public boolean covers(EndpointHost host, int dialled) {
            InetAddress address = host.address();
            if (address == null || (port != 0 && port != dialled)) {
                return false;
            }
            byte[] ours = base.getAddress();
            byte[] theirs = address.getAddress();
            boolean same = ours.length == theirs.length;
            for (int bit = 0; same && bit < bits; bit++) {
                same = ((ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) == 0;
            }
            return same;
        }
    }

    /**
     * Reads entries that are parted by commas.
     *
     * @throws IllegalArgumentException naming every wrong entry by its place, since it may be a URL with a password
     */
    public static AllowList parse(String text) {
        List<Rule> rules = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        String[] entries = text.split(",", -1);
        for (int i = 0; i < entries.length; i++) {
            String place = "entry " + (i + 1);
            if (!entries[i].isBlank()) {
                rule(entries[i].strip()).ifPresentOrElse(rules::add, () -> wrong.add(place));
            }
        }
        if (!wrong.isEmpty()) {
            throw new IllegalArgumentException("allowed.endpoints takes hosts, *.domain, host:port, addresses and "
                    + "ranges such as 10.0.0.0/8, parted by commas. Correct " + String.join(", ", wrong) + ".");
        }
        return new AllowList(List.copyOf(rules));
    }

    private static Optional<Rule> rule(String entry) {
        Matcher range = RANGE.matcher(entry);
        if (range.matches()) {
            int bits = Integer.parseInt(range.group(2));
            return EndpointHost.parse(range.group(1))
                    .map(EndpointHost::address)
                    .filter(base -> bits <= base.getAddress().length * 8)
                    .map(base -> new Range(base, bits, 0));
        }
        boolean below = entry.startsWith("*.");
        return EndpointHost.parseWithPort(below ? entry.substring(2) : entry).flatMap(place -> {
            InetAddress address = place.host().address();
            if (address == null) {
                return Optional.of(new Name(place.host().bare(), below, place.port()));
            }
            return below
                    ? Optional.empty()
                    : Optional.of(new Range(address, address.getAddress().length * 8, place.port()));
        });
    }

    boolean allows(EndpointHost host, int port) {
        return rules.stream().anyMatch(rule -> rule.covers(host, port));
    }

    EndpointHost require(String written, int port) {
        EndpointHost host = EndpointHost.parse(written)
                .filter(parsed -> port > 0 && port <= 65_535)
                .orElseThrow(() -> new IllegalArgumentException(written + ":" + port + " is not a host and port."));
        if (!allows(host, port)) {
            throw new IllegalArgumentException(
                    "The endpoint " + host.text() + ":" + port + " is not allowed. Add it to " + SETTING + ".");
        }
        return host;
    }

    /**
     * Whether a listed name may be dialled at an address. Whoever controls the name must not be able to point it at this
     * machine's own services or at a cloud's link-local ones, so such an address has to be listed too.
     */
    boolean allowsAt(EndpointHost name, InetAddress address, int port) {
        InetAddress end = reached(address);
        boolean inward = end.isAnyLocalAddress()
                || end.isLinkLocalAddress()
                || end.isMulticastAddress()
                || (end.isLoopbackAddress() && !name.bare().equals("localhost"));
        return !inward || allows(new EndpointHost(address.getHostAddress(), address), port);
    }

    /** The IPv4 address that an IPv6 one stands for, if it does. */
    private static InetAddress reached(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (bytes.length != 16
                || address.isLoopbackAddress()
                || !AROUND_IPV4.contains(HexFormat.of().formatHex(bytes, 0, 12))) {
            return address;
        }
        try {
            return InetAddress.getByAddress(Arrays.copyOfRange(bytes, 12, 16));
        } catch (UnknownHostException e) {
            throw new IllegalStateException("Four bytes are an address.", e);
        }
    }
}
