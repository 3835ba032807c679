package io.belfry.provider.hazelcast;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.Member;
import com.hazelcast.cluster.impl.MemberImpl;
import com.hazelcast.version.MemberVersion;
import io.belfry.spi.ProxyListener;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RosterTest implements ProxyListener {
    private long now;
    private final HazelcastRoster roster = new HazelcastRoster(this, () -> now);
    private final List<String> frames = new ArrayList<>();
    private Set<String> reachable = Set.of();

    @Test
    void aFrameThatWasOvertakenIsDropped() {
        var other = member("b", 2, false);
        roster.update(List.of(member("a", 1, true), other));

        for (int number : new int[] {1, 4, 2, 4, 5}) {
            roster.deliver(other.getUuid(), number, new byte[] {(byte) number});
        }

        assertThat(frames).containsExactly("b1", "b4", "b5");
    }

    @Test
    void ofTwoMembersWithOneNameOnlyTheEarlierCounts() {
        var earlier = member("b", 2, false);
        var later = member("b", 3, false);
        roster.update(List.of(member("a", 1, true), earlier, later));

        roster.deliver(later.getUuid(), 1, new byte[] {3});
        roster.deliver(earlier.getUuid(), 1, new byte[] {2});

        assertThat(frames).containsExactly("b2");
        assertThat(roster.addressOf("b")).isEqualTo(earlier.getAddress());
        assertThat(reachable).containsExactly("b");

        roster.update(List.of(member("a", 1, false), earlier, member("b", 3, true)));

        assertThat(reachable).isEmpty();
    }

    @Test
    void aMemberThatHazelcastKeepsIsOutOfReachWhileNothingComesFromIt() {
        var silent = member("b", 2, false);
        var beating = member("c", 3, false);
        var members = List.of(member("a", 1, true), silent, beating);
        roster.update(members);

        now += TimeUnit.SECONDS.toNanos(6);
        roster.vouchFor(beating.getUuid());
        roster.update(members);
        assertThat(reachable).containsExactly("c");

        roster.deliver(silent.getUuid(), 0, new byte[0]);
        roster.update(members);
        assertThat(reachable).containsExactly("b");
        assertThat(frames).isEmpty();
    }

    @Override
    public void onReachable(Set<String> members) {
        reachable = members;
    }

    @Override
    public void onFrame(String member, byte[] frame) {
        frames.add(member + frame[0]);
    }

    @Override
    public void onProblems(List<String> problems) {
        throw new AssertionError(problems);
    }

    private static Member member(String name, int port, boolean local) {
        var address = new Address(InetAddress.getLoopbackAddress(), port);
        return new MemberImpl.Builder(address)
                .uuid(UUID.randomUUID())
                .version(MemberVersion.UNKNOWN)
                .localMember(local)
                .attributes(new Profile(name, address, 0).attributes())
                .build();
    }
}
