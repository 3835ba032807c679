package io.belfry.shell.commands;

import io.belfry.shell.data.ConsoleData;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;

/** A command that changes who votes. */
abstract class VoterCommand extends BelfryCommand {
    @Reference
    ConsoleData data;

    @Option(name = "--shard", description = "The shard")
    String shard = "default";

    @Argument(name = "MEMBER", required = true, description = "The member's name")
    @Completion(MemberCompleter.class)
    String member = "";
}
