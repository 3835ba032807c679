package io.belfry.bench.scenarios;

import io.belfry.bench.harness.CommitSystem;
import io.belfry.bench.harness.Jvm;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.RunFailure;
import java.util.List;

/** Small commits through a follower of three members, each heard by a listener on the leader. */
public record CommitFlood(String name, CommitSystem.Load load, List<Entrant<CommitSystem>> entrants)
        implements Scenario<CommitSystem> {
    @Override
    public String unit() {
        return "commits/s";
    }

    @Override
    public boolean isLong() {
        return true;
    }

    @Override
    public double run(Class<? extends CommitSystem> system, Launcher launcher, Pace pace) {
        try (Scratch scratch = Scratch.make();
                Jvm first = launcher.launch("node-1");
                Jvm second = launcher.launch("node-2");
                Jvm third = launcher.launch("node-3")) {
            List<Jvm> members = List.of(first, second, third);
            Jvm.startMembers(system, load, scratch.folder(), members);
            Jvm leader =
                    members.stream().filter(Jvm::leads).findAny().orElseThrow(() -> new RunFailure("No member leads."));
            return Flood.eventsPerSecond(
                    members.get((members.indexOf(leader) + 1) % members.size()),
                    leader,
                    pace.remoteWarmUp(),
                    pace.measure());
        }
    }
}
