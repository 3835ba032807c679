package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.ShardedSystem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Makes 10,000 topics one after the other, and has each carry an entry. A sample makes a hundred more. */
public record ManyTopics(int nodes, List<NamedSystem<ShardedSystem>> namedSystems) implements Scenario<ShardedSystem> {
    private static final int TOPICS = 10_000;
    private static final int STEP = 500;
    private static final int SAMPLE = 100;

    @Override
    public String name() {
        return "many-topics-" + nodes;
    }

    @Override
    public Effort effort() {
        return Effort.CROWD;
    }

    @Override
    public Run start(Class<? extends ShardedSystem> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm member = ShardMembers.start(system, launcher, nodes).first();
        List<Double> nanos = new ArrayList<>();
        for (int from = 0; from < TOPICS; from += STEP) {
            nanos.add(member.ask("topics", from, from + STEP).get(0));
        }
        for (int from = 0; from < TOPICS; from += STEP) {
            member.ask("use", from, from + STEP);
        }
        int[] made = {TOPICS};
        return length -> {
            double last = member.ask("topics", made[0], made[0] + SAMPLE).get(0);
            made[0] += SAMPLE;
            return List.of(
                    new Figure(name(), "create after 10,000 / first 500", last / nanos.get(0)),
                    new Figure(name(), "ms/create, first 500", nanos.get(0) / 1e6),
                    new Figure(name(), "ms/create after 2,000", nanos.get(2000 / STEP) / 1e6),
                    new Figure(name(), "ms/create after 10,000", last / 1e6),
                    new Figure(name(), "MB of live heap", member.ask("memory").get(0) / 1e6));
        };
    }
}
