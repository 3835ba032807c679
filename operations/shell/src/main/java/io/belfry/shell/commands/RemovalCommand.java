package io.belfry.shell.commands;

import io.belfry.model.internal.Text;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.apache.karaf.shell.api.action.Option;

/** A command that destroys messages. */
abstract class RemovalCommand extends BelfryCommand {
    @Option(name = "--force", aliases = "-f", description = "Do not ask at a terminal")
    boolean force;

    /** Asks a person, and throws unless the answer is yes. A script is not asked: its next line would be the answer. */
    final void confirm(Supplier<CompletionStage<String>> question) throws InterruptedException {
        if (force || !isInteractive()) {
            return;
        }
        String answer = ask(answerOf(question.get()) + "? (yes/no) ");
        if (!Set.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT))) {
            throw new IllegalStateException("The answer was not yes, so nothing was changed.");
        }
    }

    private String ask(String question) {
        try {
            return Objects.requireNonNullElse(session.readLine(Text.inert(question), null), "");
        } catch (IOException | RuntimeException noAnswer) {
            // JLine reports Ctrl-C and Ctrl-D with unchecked exceptions of its own.
            return "";
        }
    }
}
