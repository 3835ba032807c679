package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Jvm;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.Ports;
import io.belfry.bench.harness.Role;
import java.util.List;

/** Two JVMs that have found each other. */
record Pair(Jvm near, Jvm far) {
    /** Each is named after the command that starts it. */
    static Pair start(Launcher launcher, Class<? extends Role> role, Class<?> system, String near, String far) {
        Pair pair = new Pair(launcher.launch(near, role), launcher.launch(far, role));
        Ports ports = Ports.free();
        Jvm.startTogether(pair.both(), end -> List.of(end == 0 ? near : far, system, ports));
        return pair;
    }

    List<Jvm> both() {
        return List.of(near, far);
    }
}
