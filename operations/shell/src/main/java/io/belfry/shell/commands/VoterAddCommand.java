package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Gives a member a vote. */
@Service
@Command(
        scope = "belfry",
        name = "voter-add",
        description = "Gives a listed member a vote in the shard, once it has caught up.",
        detailedDescription = """
                Example:
                  belfry:voter-add node-2""")
public final class VoterAddCommand extends VoterCommand {
    @Override
    void run() throws InterruptedException {
        follow(data.admin().addVoter(shard, member), movesOf(member));
        say(member + " now votes.");
    }
}
