package io.belfry.shell.commands;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.data.DataException;
import io.belfry.api.queue.QueueException;
import io.belfry.model.internal.Text;
import io.belfry.shell.data.ConsoleData;
import io.belfry.shell.input.CommandArguments;
import io.belfry.shell.listening.ConsoleSubscriptions;
import io.belfry.shell.queue.ConsoleQueues;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.CommandException;
import org.jspecify.annotations.Nullable;

/** What all commands share: they have the console's services, they print and return null, and a failure is one plain line. */
abstract class BelfryCommand implements Action {
    @Reference
    Session session;

    @Reference
    BrokerView view;

    @Reference
    ConsoleSubscriptions subscriptions;

    @Reference
    ConsoleData data;

    @Reference
    ConsoleQueues queues;

    abstract void run() throws IOException, InterruptedException, ExecutionException;

    @Override
    public final @Nullable Object execute() throws CommandException {
        try {
            run();
            return null;
        } catch (IllegalArgumentException | IllegalStateException | DataException | IOException e) {
            throw failure(e.getMessage(), e);
        } catch (ExecutionException | CompletionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw failure(cause instanceof QueueException refusal ? withWayOut(refusal) : cause.getMessage(), e);
        } catch (InterruptedException e) {
            String message = Objects.requireNonNullElse(e.getMessage(), "Interrupted.");
            if (isInteractive()) {
                // After Ctrl-C, Karaf shows nothing of what a command throws.
                notes().println(Text.inert(message));
                notes().flush();
            }
            throw failure(message, e);
        }
    }

    final CommandArguments arguments() {
        return new CommandArguments(Objects.requireNonNullElse(session.currentDir(), Path.of("")));
    }

    /** Whether a person is watching, and not a script. */
    final boolean isInteractive() {
        var terminal = session.getTerminal();
        return terminal != null && !String.valueOf(terminal.getType()).startsWith("dumb");
    }

    /** For what is not the command's output. A terminal would hold back the error stream until the next prompt. */
    final PrintStream notes() {
        return isInteractive() ? session.getConsole() : System.err;
    }

    /** Waits for a read. Unlike {@code join}, it ends at Ctrl-C. */
    static <T> T answerOf(CompletionStage<T> read) throws InterruptedException {
        try {
            return read.toCompletableFuture().get();
        } catch (ExecutionException e) {
            throw new CompletionException(e.getCause());
        }
    }

    /** Waits for a change, which an interrupt does not withdraw. */
    static <T> T outcomeOf(CompletionStage<T> change) throws InterruptedException {
        try {
            return answerOf(change);
        } catch (InterruptedException e) {
            throw new InterruptedException("Interrupted, so the outcome is unknown.");
        }
    }

    static void say(String sentence) {
        System.out.println(Text.inert(sentence));
    }

    private static String withWayOut(QueueException refusal) {
        String message = String.valueOf(refusal.getMessage());
        if (message.contains("belfry:")) {
            return message;
        }
        return message
                + switch (refusal.reason()) {
                    case NO_SUCH_TOPIC ->
                        message.contains("consumer")
                                ? " belfry:consumers lists the consumers."
                                : " belfry:topics lists the topics, and belfry:topic-create makes one.";
                    case NO_SUCH_BUCKET -> " belfry:bucket-name makes a path a bucket.";
                    case UNAVAILABLE, UNKNOWN -> " See belfry:shards.";
                    default -> "";
                };
    }

    /** Karaf prints this kind of exception as it is, and keeps an operator's typing mistake out of the error log. */
    private static CommandException failure(@Nullable String message, Exception cause) {
        String line = Text.inert(Objects.requireNonNullElse(message, "It failed without a stated cause."));
        return new CommandException("Error executing command: " + line, line, cause);
    }
}
