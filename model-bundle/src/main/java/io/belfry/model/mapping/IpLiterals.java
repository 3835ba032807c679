package io.belfry.model.mapping;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** IP addresses as text, without ever asking a name service. */
final class IpLiterals {
    private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern V4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
    private static final Pattern V6 = Pattern.compile("\\p{XDigit}{0,4}:[\\p{XDigit}:.]{1,44}(%[0-9]{1,9})?");

    private IpLiterals() {}

    /** A zone is written as its number, since reading an interface's name would depend on the reader's machine. */
    static String format(InetAddress address) {
        String text = address.getHostAddress();
        int zone = text.indexOf('%');
        return zone >= 0 && address instanceof Inet6Address v6 ? text.substring(0, zone + 1) + v6.getScopeId() : text;
    }

    static @Nullable InetAddress parse(String text, boolean keepMapped) {
        try {
            if (V4.matcher(text).matches()) {
                return literal(text);
            }
            if (!V6.matcher(text).matches()) {
                return null;
            }
            // In brackets, the JDK takes nothing but an IPv6 literal.
            InetAddress address = literal("[" + text + "]");
            if (keepMapped && !(address instanceof Inet6Address)) {
                byte[] mapped = ByteBuffer.allocate(16)
                        .putLong(0)
                        .putInt(0xFFFF)
                        .put(address.getAddress())
                        .array();
                return Inet6Address.getByAddress(null, mapped, -1);
            }
            return address;
        } catch (UnknownHostException e) {
            return null;
        }
    }

    private static InetAddress literal(String text) throws UnknownHostException {
        return InetAddress.getAllByName(text)[0];
    }
}
