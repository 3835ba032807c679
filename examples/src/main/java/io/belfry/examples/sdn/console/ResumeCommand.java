package io.belfry.examples.sdn.console;

import io.belfry.examples.sdn.PathRepair;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Closes a maintenance window. */
@Service
@Command(scope = "sdn", name = "resume", description = "Lets this node's repairs go on.")
public final class ResumeCommand implements Action {
    @Reference
    private PathRepair repair;

    @Override
    public @Nullable Object execute() {
        repair.setPaused(false);
        return null;
    }
}
