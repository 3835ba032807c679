package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Option;
import org.jspecify.annotations.Nullable;

/** A command that subscribes. */
abstract class ListenCommand extends BelfryCommand {
    @Option(name = "--filter", description = "A filter, as JSON in single quotes or @file")
    @Nullable
    Object filter;
}
