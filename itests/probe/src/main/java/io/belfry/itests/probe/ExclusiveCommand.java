package io.belfry.itests.probe;

import io.belfry.api.ActivationListener;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** An exclusive instance that is slow to commit, as one is whose process is suspended. */
@Service
@Command(
        scope = "probe",
        name = "exclusive",
        description =
                "At each numbered event, waits for probe:release and commits with its token. Notes it all in a file.")
public final class ExclusiveCommand implements Action, ActivationListener {
    @Reference
    private Probe probe;

    @Reference
    private DataBroker data;

    @Argument(required = true)
    private String file = "";

    private long token;

    @Override
    public @Nullable Object execute() {
        Probe owner = probe;
        DataBroker trees = data;
        CountDownLatch gate = owner.gate();
        owner.keep(owner.broker()
                .subscribe(Numbered.class)
                .group("exclusive")
                .selector(Selectors.exclusive())
                .onActivation(this)
                .to(event -> {
                    note("handling");
                    try {
                        gate.await();
                        trees.newTransaction()
                                .requireToken(token)
                                .put(LogicalDatastoreType.OPERATIONAL, DataPath.of("holder"), token)
                                .commit()
                                .toCompletableFuture()
                                .get();
                        note("committed");
                    } catch (ExecutionException e) {
                        note(
                                e.getCause() instanceof DataException refusal
                                        ? refusal.reason().name()
                                        : e.toString());
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                }));
        return null;
    }

    @Override
    public void onActivated(long given) {
        token = given;
        note("active");
    }

    @Override
    public void onDeactivated() {
        note("inactive");
    }

    private void note(String line) {
        try {
            Files.writeString(Path.of(file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
