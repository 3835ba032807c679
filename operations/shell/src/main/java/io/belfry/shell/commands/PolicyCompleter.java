package io.belfry.shell.commands;

import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Completes the policies' words. */
@Service
public final class PolicyCompleter extends WordCompleter {
    @Override
    Stream<String> words() {
        return Stream.of("local", "all", "one", "round-robin", "least-loaded", "singleton", "by-key:/");
    }
}
