package io.belfry.testkit.internal.contract;

import io.belfry.spi.MemberAddress;
import java.util.List;

/** A member's place on loopback: a base port, with room above it for any provider's offset. */
public record LoopbackMember(String name, int port) implements MemberAddress {
    /** Reserves one whose ports nothing listens on. */
    public static LoopbackMember vacant(String name) {
        return new LoopbackMember(name, ServerPorts.freePort());
    }

    @Override
    public String host() {
        return ServerPorts.HOST;
    }

    /** As the setting {@code members} lists it. */
    public String entry() {
        return name + "=" + host() + ":" + port;
    }

    public List<Integer> takenPorts() {
        return ServerPorts.takenFrom(port);
    }
}
