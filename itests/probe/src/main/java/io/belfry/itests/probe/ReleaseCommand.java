package io.belfry.itests.probe;

import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Ends what the other commands left waiting. */
@Service
@Command(scope = "probe", name = "release", description = "Unblocks the probe's listeners, and ends its streams.")
public final class ReleaseCommand implements Action {
    @Reference
    private Probe probe;

    @Override
    public @Nullable Object execute() {
        probe.release();
        return null;
    }
}
