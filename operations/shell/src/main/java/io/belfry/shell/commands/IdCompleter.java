package io.belfry.shell.commands;

import io.belfry.shell.listening.ConsoleSubscriptions;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Completes the ids of the subscriptions that this member's console made. */
@Service
public final class IdCompleter extends WordCompleter {
    @Reference
    ConsoleSubscriptions subscriptions;

    @Override
    Stream<String> words() {
        return subscriptions.ids().stream().sorted();
    }
}
