package io.belfry.itests.probe;

import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Publishes steadily while a test does something to the cluster. */
@Service
@Command(scope = "probe", name = "stream", description = "Publishes numbered events until probe:release.")
public final class StreamCommand implements Action {
    @Reference
    private Probe probe;

    @Option(name = "--at-least-once")
    private boolean atLeastOnce;

    @Argument(required = true)
    private int from;

    /** Prints how many were published, and then each number whose receipt told of a loss. */
    @Override
    public @Nullable Object execute() throws InterruptedException {
        var reported = new ConcurrentLinkedQueue<Integer>();
        System.out.println(probe.stream(from, atLeastOnce, reported::add));
        reported.forEach(System.out::println);
        return null;
    }
}
