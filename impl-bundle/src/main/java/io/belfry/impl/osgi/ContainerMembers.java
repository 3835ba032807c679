package io.belfry.impl.osgi;

import io.belfry.impl.settings.Settings;
import io.belfry.spi.MemberSource;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a {@link MemberSource} last said.
 *
 * @param members as in the setting of that name; empty if the container is alone
 */
record ContainerMembers(String self, String members) {
    private static final String USUAL_KEYS = "etc/belfry-keys";

    static ContainerMembers of(MemberSource source) {
        Map<String, InetSocketAddress> members = new TreeMap<>(source.members());
        return new ContainerMembers(
                source.self(),
                members.size() < 2
                        ? ""
                        : members.entrySet().stream()
                                .map(member -> member.getKey() + "=" + textOf(member.getValue()))
                                .collect(Collectors.joining(", ")));
    }

    /** The settings with these members, and with the keys in their usual folder unless others are named. */
    Settings fill(Map<String, Object> properties, Settings own, Path base) {
        if (members.isEmpty()) {
            return own;
        }
        Map<String, Object> filled = new HashMap<>(properties);
        filled.put("member.name", self);
        filled.put("members", members);
        if (own.keys().isEmpty() && Files.isDirectory(base.resolve(USUAL_KEYS))) {
            filled.put("keys", USUAL_KEYS);
        }
        return Settings.parse(filled, base);
    }

    private static String textOf(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
