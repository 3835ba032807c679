package io.belfry.impl.settings;

import static io.belfry.model.internal.SettingsReader.check;

import io.belfry.spi.MemberAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code members} setting: {@code name=host:port} entries, parted by commas or white space. */
final class MemberList {
    static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

    private static final Pattern ENTRY =
            Pattern.compile("(" + NAME + ")=(?:\\[([0-9A-Fa-f:.]{2,45})]|([A-Za-z0-9_.-]{1,253})):([0-9]{1,5})");
    private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");
    private static final int MAX_MEMBERS = 1000;

    /** Leaves room for the offsets at which providers listen. */
    private static final int MAX_PORT = 65_526;

    private record Listed(String name, String host, int port) implements MemberAddress {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    private MemberList() {}

    static List<MemberAddress> parse(String text) {
        List<MemberAddress> members = SEPARATOR
                .splitAsStream(text.replaceAll("\\s*=\\s*", "="))
                .filter(entry -> !entry.isEmpty())
                .map(MemberList::member)
                .toList();
        check(members.size() <= MAX_MEMBERS, "it may list at most " + MAX_MEMBERS + " members");
        Set<String> names = new HashSet<>();
        Set<String> addresses = new HashSet<>();
        for (MemberAddress member : members) {
            check(names.add(member.name()), "it lists the name " + member.name() + " twice");
            check(
                    addresses.add(member.toString().toLowerCase(Locale.ROOT)),
                    "it lists the address " + member + " twice");
        }
        return members;
    }

    private static MemberAddress member(String entry) {
        Matcher parts = ENTRY.matcher(entry);
        check(parts.matches(), "\"" + entry + "\" is not of the form name=host:port, as in node-1=127.0.0.1:2550");
        int port = Integer.parseInt(parts.group(4));
        check(port >= 1 && port <= MAX_PORT, "the port of " + parts.group(1) + " must be from 1 to " + MAX_PORT);
        return new Listed(parts.group(1), parts.group(2) == null ? parts.group(3) : parts.group(2), port);
    }
}
