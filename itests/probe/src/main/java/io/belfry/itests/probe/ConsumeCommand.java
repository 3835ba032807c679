package io.belfry.itests.probe;

import java.io.IOException;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Starts a managed consumer. */
@Service
@Command(
        scope = "probe",
        name = "consume",
        description = "Appends the number of each of a consumer's events to a file, until probe:reset.")
public final class ConsumeCommand implements Action {
    @Reference
    private Probe probe;

    @Argument(index = 0, required = true)
    private String consumer = "";

    @Argument(index = 1, required = true)
    private String file = "";

    @Override
    public @Nullable Object execute() throws IOException {
        probe.consume(consumer, file);
        return null;
    }
}
