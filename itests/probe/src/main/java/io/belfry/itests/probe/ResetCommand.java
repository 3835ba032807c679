package io.belfry.itests.probe;

import java.io.IOException;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Leaves the node as the next test expects it. */
@Service
@Command(scope = "probe", name = "reset", description = "Unblocks and closes the probe's listeners.")
public final class ResetCommand implements Action {
    @Reference
    private Probe probe;

    @Override
    public @Nullable Object execute() throws IOException {
        probe.reset();
        return null;
    }
}
