package io.belfry.provider.akka;

import akka.actor.Address;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Where the other listed members are. One thread refreshes it, and any may read it. */
final class AkkaAddressBook {
    private final Problems problems;
    private final Map<String, Address> byName = new ConcurrentHashMap<>();

    AkkaAddressBook(Problems problems) {
        this.problems = problems;
    }

    /** The listed name at each address. */
    Map<Address, String> listed() {
        var names = new HashMap<Address, String>();
        byName.forEach((name, address) -> names.put(address, name));
        return names;
    }

    /** Blocks on the name service. Each answer is usable at once, so a slow one does not hold back those before it. */
    void refresh(ClusterPlan plan) {
        byName.keySet()
                .retainAll(plan.members().stream().map(MemberAddress::name).collect(Collectors.toSet()));
        var unresolved = new ArrayList<String>();
        for (MemberAddress member : plan.members()) {
            if (member.name().equals(plan.self().name())) {
                continue;
            }
            try {
                var socket = new InetSocketAddress(InetAddress.getByName(member.host()), member.port());
                byName.put(member.name(), AkkaEngine.address(socket));
            } catch (UnknownHostException e) {
                // The last known address stays, so that an outage of the name service splits nothing.
                unresolved.add("The host %s of member %s does not resolve. Correct the member list or the name service."
                        .formatted(member.host(), member.name()));
            }
        }
        problems.set(Problems.Source.ADDRESSES, unresolved);
    }
}
