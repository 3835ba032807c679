package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;

/** A command that changes who votes. */
abstract class VoterCommand extends MovingCommand {
    @Option(name = "--shard", description = "The shard, if not default")
    @Completion(WordCompleter.Shards.class)
    String shard = "default";

    @Argument(name = "MEMBER", required = true, description = "The member's name")
    @Completion(WordCompleter.Members.class)
    String member = "";
}
