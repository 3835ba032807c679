package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.JvmMain;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.Role;
import java.util.List;

/** Two JVMs that have found each other. */
record JvmPair(MeasuredJvm near, MeasuredJvm far) {
    /** Each is named after the command that starts it. */
    static JvmPair start(Launcher launcher, Class<? extends Role> role, Class<?> system, String near, String far) {
        String shared = "-D" + JvmMain.SHARED_FOLDER + "=" + launcher.folder();
        JvmPair pair = new JvmPair(launcher.launch(near, role, shared), launcher.launch(far, role, shared));
        BenchPorts ports = BenchPorts.free();
        MeasuredJvm.startTogether(pair.both(), end -> List.of(end == 0 ? near : far, system, ports));
        return pair;
    }

    List<MeasuredJvm> both() {
        return List.of(near, far);
    }
}
