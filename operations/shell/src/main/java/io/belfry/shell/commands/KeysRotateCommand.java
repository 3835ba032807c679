package io.belfry.shell.commands;

import io.belfry.api.keys.RotationStep;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Takes one step toward new keys. */
@Service
@Command(
        scope = "belfry",
        name = "keys-rotate",
        description = "Takes one of the three steps that replace the keys of a running cluster.",
        detailedDescription = """
                After each step, copy every member's folder to its node, one node at a time.
                Example:
                  belfry:keys-rotate ../fabric-keys trust
                  belfry:keys-rotate ../fabric-keys switch
                  belfry:keys-rotate ../fabric-keys drop""")
public final class KeysRotateCommand extends KeyFolderCommand {
    @Option(name = "--days", description = "How long the new keys last. For the step trust")
    @Nullable
    Object days;

    @Argument(index = 1, name = "STEP", required = true, description = "trust, switch or drop")
    @Completion(
            value = StringsCompleter.class,
            values = {"trust", "switch", "drop"})
    String step = "";

    @Override
    List<Path> write(Path path) throws IOException, InterruptedException {
        if (days != null && step() != RotationStep.TRUST) {
            throw new IllegalArgumentException("--days goes with the step trust, which makes the new keys.");
        }
        return keys.rotate(path, step(), days(days == null ? DEFAULT_DAYS : days));
    }

    @Override
    String advice() {
        return "Copy each folder to its node, one node at a time. "
                + switch (step()) {
                    case TRUST -> "Once belfry:keys shows two authorities on every node, take the step switch.";
                    case SWITCH -> "Once belfry:keys shows the new signer on every node, take the step drop.";
                    case DROP -> "Each then refuses the old keys.";
                };
    }

    private RotationStep step() {
        return Stream.of(RotationStep.values())
                .filter(each -> each.name().equalsIgnoreCase(step))
                .findAny()
                .orElseThrow(() ->
                        new IllegalArgumentException("STEP is \"" + step + "\", but must be trust, switch or drop."));
    }
}
