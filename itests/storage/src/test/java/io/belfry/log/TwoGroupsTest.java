package io.belfry.log;

import static io.belfry.log.LogMembers.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.log.LogMembers.Replica;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.internal.ReplicaStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two Raft groups behind each member's one port. */
class TwoGroupsTest {
    @AutoClose
    private LogMembers members;

    @BeforeEach
    void start(@TempDir Path base) {
        members = new LogMembers(base, false);
    }

    @Test
    void oneStopsAndStartsOnAMemberWithoutDisturbingTheOther() {
        List<Replica> first = members.openAll("default");
        List<Replica> second = members.openAll("orders");
        members.await(first.get(0).propose("a"));
        members.await(second.get(0).propose("b"));
        Replica leader = members.leaderOf(first);
        ReplicaStatus before = leader.log().status(List.of());

        second.forEach(members::stop);
        members.await(leader.propose("c"));
        second = members.openAll("orders");
        members.await(leader.propose("d"));

        assertThat(leader.log().status(List.of()).term()).as("no election").isEqualTo(before.term());
        assertThat(second.get(0).log().status(List.of()).clusterId()).isNotEqualTo(before.clusterId());
        for (int member = 0; member < 3; member++) {
            members.await(first.get(member).log().readBarrier(LONG));
            assertThat(first.get(member).machine().words).containsExactly("a", "c", "d");
            assertThat(second.get(member).machine().words).containsExactly("b");
        }
    }

    @Test
    void aGroupThatIsStoppedBehindAnOpenPortIsNotFoundedAnewByAMemberThatLostItsDisk() throws IOException {
        members.openAll("default");
        List<Replica> orders = members.openAll("orders");
        members.await(orders.get(0).propose("kept"));
        orders.forEach(members::stop);
        ReplicaFolder.delete(members.folder(0, "orders"));

        Replica emptied = members.open(0, "orders");
        members.await(
                "it to ask the others",
                () -> !emptied.log().status(List.of()).problems().isEmpty()
                        || emptied.log().status(List.of()).clusterId().isPresent());
        assertThat(emptied.log().status(List.of()).problems())
                .singleElement()
                .asString()
                .contains("nor has any that answers");

        members.open(1, "orders");
        members.open(2, "orders");
        members.await(emptied.log().readBarrier(LONG));
        assertThat(emptied.machine().words).containsExactly("kept");
    }
}
