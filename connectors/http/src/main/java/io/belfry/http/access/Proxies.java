package io.belfry.http.access;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;

/** The proxies whose word is taken that a request reached them over TLS. Immutable. */
public final class Proxies {
    static final String SETTING = "proxies";
    static final Proxies LOOPBACK = parse("127.0.0.0/8, ::1");

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Network(byte[] address, int bits) {}

    private final List<Network> networks;

    private Proxies(List<Network> networks) {
        this.networks = networks;
    }

    /** Whether a request says that its client used TLS. Anybody can say so. */
    public static boolean claimsTls(HttpServletRequest request) {
        String first = Objects.toString(request.getHeader("Forwarded"), "").replaceFirst(",.*", "");
        return Objects.toString(request.getHeader("X-Forwarded-Proto"), "").matches("(?i)https\\s*(,.*)?")
                || first.matches("(?i)(.*;\\s*)?proto=\"?https\"?\\s*(;.*)?");
    }

    /** Reads addresses and networks, parted by commas or spaces. */
    static Proxies parse(String text) {
        return new Proxies(Stream.of(text.split("[,\\s]+", -1))
                .filter(each -> !each.isEmpty())
                .map(Proxies::networkOf)
                .toList());
    }

    boolean isEncrypted(HttpServletRequest request) {
        return request.isSecure() || (claimsTls(request) && includes(request.getRemoteAddr()));
    }

    boolean includes(String peer) {
        return bytesOf(peer.replaceAll("[\\[\\]]|%.*", ""))
                .filter(address -> networks.stream()
                        .anyMatch(network -> network.address().length == address.length
                                && new BigInteger(1, address)
                                                .xor(new BigInteger(1, network.address()))
                                                .bitLength()
                                        <= Byte.SIZE * address.length - network.bits()))
                .isPresent();
    }

    private static Network networkOf(String text) {
        String[] parts = text.split("/", 2);
        return bytesOf(parts[0])
                .filter(address -> parts.length == 1 || parts[1].matches("[0-9]{1,3}"))
                .map(address -> new Network(
                        address, parts.length == 1 ? Byte.SIZE * address.length : Integer.parseInt(parts[1])))
                .filter(network -> network.bits() <= Byte.SIZE * network.address().length)
                .orElseThrow(() -> new IllegalArgumentException(
                        SETTING + " must be IP addresses or networks, such as 10.0.0.5, 10.1.0.0/16."));
    }

    /** In brackets an address is never looked up as a name. One of IPv4 is written as IPv6 maps it, and comes back as its four bytes. */
    private static Optional<byte[]> bytesOf(String address) {
        try {
            return Optional.of(InetAddress.getByName(
                            "[" + (address.contains(".") && !address.contains(":") ? "::ffff:" : "") + address + "]")
                    .getAddress());
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }
}
