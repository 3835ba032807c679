package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Where the other listed members are. One thread refreshes it, and any may read it. */
final class HazelcastAddressBook {
    private static final int PORT_OFFSET = 1;
    private static final int MAX_PORT = 65_535;

    private final Map<String, Address> byName = new ConcurrentHashMap<>();
    private volatile List<String> problems = List.of();

    static Address addressOf(MemberAddress member, InetAddress host) throws IOException {
        if (member.port() + PORT_OFFSET > MAX_PORT) {
            throw new IOException("Member %s has the port %d, and Hazelcast needs the one above it. List a lower port."
                    .formatted(member.name(), member.port()));
        }
        if (host.isAnyLocalAddress()) {
            throw new IOException(
                    "Member %s has the host %s, which names no machine. List the address that others reach it at."
                            .formatted(member.name(), member.host()));
        }
        return new Address(host, member.port() + PORT_OFFSET);
    }

    static String text(Address address) {
        return (address.isIPv6() ? "[" + address.getHost() + "]" : address.getHost()) + ":" + address.getPort();
    }

    /** The listed name at each address. */
    Map<Address, String> listed() {
        Map<Address, String> names = new HashMap<>();
        byName.forEach((name, address) -> names.put(address, name));
        return names;
    }

    List<String> problems() {
        return problems;
    }

    /** Blocks on the name service. A host that stops resolving keeps its last address. */
    void refresh(ClusterPlan plan) {
        byName.keySet()
                .retainAll(plan.members().stream().map(MemberAddress::name).collect(Collectors.toSet()));
        List<String> found = new ArrayList<>();
        for (MemberAddress member : plan.members()) {
            if (member.name().equals(plan.self().name())) {
                continue;
            }
            try {
                byName.put(member.name(), addressOf(member, InetAddress.getAllByName(member.host())[0]));
            } catch (UnknownHostException e) {
                found.add("The host %s of member %s does not resolve. Correct the member list or the name service."
                        .formatted(member.host(), member.name()));
            } catch (IOException e) {
                found.add(String.valueOf(e.getMessage()));
            }
        }
        problems = List.copyOf(found);
    }
}
