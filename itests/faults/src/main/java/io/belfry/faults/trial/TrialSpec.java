package io.belfry.faults.trial;

import io.belfry.faults.rig.Setup;
import java.nio.file.Path;
import java.util.List;

/**
 * All that a trial's process is told.
 *
 * @param seconds for how long new faults begin
 */
public record TrialSpec(Setup setup, long seconds, List<Fault> faults) {
    /** Where the trial leaves its figures. */
    public Path figures() {
        return setup.folder().resolve("figures.json");
    }

    public Path timeline() {
        return setup.folder().resolve("timeline.svg");
    }
}
