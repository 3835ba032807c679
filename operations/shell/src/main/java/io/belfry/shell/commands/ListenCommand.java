package io.belfry.shell.commands;

import io.belfry.shell.listening.ConsoleSubscriptions;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.jspecify.annotations.Nullable;

/** A command that subscribes. */
abstract class ListenCommand extends BelfryCommand {
    @Reference
    ConsoleSubscriptions subscriptions;

    @Option(name = "--filter", description = "A filter, as JSON in single quotes or @file")
    @Nullable
    Object filter;
}
