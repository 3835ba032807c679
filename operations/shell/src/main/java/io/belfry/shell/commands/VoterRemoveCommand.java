package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Removes a member from the shard's voters. */
@Service
@Command(
        scope = "belfry",
        name = "voter-remove",
        description =
                "Takes a member's vote in default, and moves its other replicas away; or takes its replica of one shard.",
        detailedDescription = """
                Example:
                  belfry:voter-remove node-3""")
public final class VoterRemoveCommand extends VoterCommand {
    @Override
    void run() throws InterruptedException {
        follow(data.admin().removeVoter(shard, member), movesOf(member));
        say(member + " no longer votes.");
    }
}
