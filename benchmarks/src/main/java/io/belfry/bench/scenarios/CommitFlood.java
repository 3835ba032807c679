package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.CommitSystem;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.roles.FloodRole;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Small commits through a follower of three members, each heard by a listener on the leader. */
public record CommitFlood(String name, CommitSystem.Load load, List<NamedSystem<CommitSystem>> namedSystems)
        implements Scenario<CommitSystem> {
    private static final int MEMBERS = 3;

    @Override
    public Effort effort() {
        return Effort.COMMIT;
    }

    @Override
    public boolean isQuick() {
        return false;
    }

    @Override
    public Run start(Class<? extends CommitSystem> system, Launcher launcher, Duration warmUp) {
        Path folder = launcher.folder();
        List<MeasuredJvm> members = IntStream.rangeClosed(1, MEMBERS)
                .mapToObj(number -> launcher.launch("node-" + number, FloodRole.class))
                .toList();
        List<Integer> ports = BenchPorts.freeBases(MEMBERS);
        MeasuredJvm.startTogether(
                members,
                member -> List.of(
                        "member",
                        system,
                        member,
                        ports,
                        folder.resolve("node-" + member),
                        load.inFlight(),
                        load.kind()));
        MeasuredJvm leader = members.stream()
                .filter(member -> member.ask("leads").get(0) == 1)
                .findAny()
                .orElseThrow(() -> new RunFailure("No member leads."));
        MeasuredJvm follower = members.get((members.indexOf(leader) + 1) % MEMBERS);

        return new Flood(name, "commits/s", follower, leader, List.of()).warmedUp(warmUp);
    }
}
