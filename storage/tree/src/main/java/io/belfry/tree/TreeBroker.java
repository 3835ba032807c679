package io.belfry.tree;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataImport;
import io.belfry.api.data.QuotaCheck;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.Trees;
import io.belfry.tree.watching.BacklogDispatcher;
import io.belfry.tree.watching.KeptTrees;
import io.belfry.tree.watching.TreeContext;
import io.belfry.tree.watching.Watchers;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One member's data broker. Applications use it through a {@link #client}. Safe for any thread. */
public final class TreeBroker implements AutoCloseable {
    private final ReplicatedLog log;
    private final TreeMachine machine;
    private final Platform platform;
    private final TreeHost host;
    private final Watchers watchers;
    private final BacklogDispatcher backlogs;
    private final KeptTrees kept;
    private final LeaseService leases;
    private final Updates updates = new Updates(this);
    private final Set<DataClient> clients = new LinkedHashSet<>();
    private boolean closed;

    /** To be made before the log starts. */
    public TreeBroker(TreeContext context, TreeHost host) {
        this.log = context.log();
        this.machine = context.machine();
        this.platform = context.platform();
        this.host = host;
        watchers = new Watchers(context);
        backlogs = new BacklogDispatcher(context, host::groupGrace);
        kept = new KeptTrees(context, watchers, host::treesQuota);
        leases = new LeaseService(context, host);
        List.of(watchers, backlogs, kept).forEach(machine::observe);
    }

    public void start() {
        watchers.start();
        backlogs.start();
        kept.start();
        leases.start();
    }

    /** Opens it to one bundle, whose name starts its groups' default names. */
    public synchronized DataClient client(String bundle) {
        DataClient client = new DataClient(bundle, this);
        clients.add(client);
        if (closed) {
            client.close();
        }
        return client;
    }

    /** What needs an operator, one sentence each. */
    public List<String> problems() {
        return Stream.concat(backlogs.problems().stream(), kept.problems().stream())
                .toList();
    }

    public QuotaCheck newQuotaCheck() {
        return new ImportQuotaCheck(quota());
    }

    /** Only once the log has reached level 2. */
    public DataImport newImport() {
        return new ImportSession(this);
    }

    /** Ends every registration. */
    @Override
    public void close() {
        List<DataClient> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(clients);
        }
        open.forEach(DataClient::close);
        watchers.close();
        backlogs.close();
        kept.close();
        leases.close();
    }

    Watchers watchers() {
        return watchers;
    }

    Updates updates() {
        return updates;
    }

    Platform platform() {
        return platform;
    }

    Duration deadline() {
        return host.commitDeadline();
    }

    long quota() {
        return host.treesQuota();
    }

    /** Whether the log may hold commands about leases. */
    boolean knowsLeases() {
        return machine.level() > 1;
    }

    /** With {@code adds}, it is refused while a disk is nearly full, or a member has no memory to spare. */
    CompletableFuture<byte[]> submit(byte[] command, boolean adds, Duration deadline) {
        Optional<String> refusal = adds ? host.whyNoRoom().or(kept::refusal) : Optional.empty();
        return refusal.isPresent()
                ? CompletableFuture.failedFuture(
                        new DataException(Reason.UNAVAILABLE, refusal.get() + " Nothing was committed."))
                : host.commit(command, deadline);
    }

    /** Starts over if the replica was loaded anew meanwhile, since it may then be behind the barrier again. */
    CompletableFuture<Trees> latest() {
        long loads = machine.resets();
        return log.readBarrier(deadline()).thenCompose(passed -> {
            Trees trees = machine.trees();
            return machine.resets() == loads ? CompletableFuture.completedFuture(trees) : latest();
        });
    }

    Trees local() {
        long loads = machine.resets();
        Optional<String> obstacle = log.whyUnreadable();
        Trees trees = machine.trees();
        if (obstacle.isPresent()) {
            throw new DataException(Reason.UNAVAILABLE, "Nothing was read. " + obstacle.get());
        }
        return machine.resets() == loads ? trees : local();
    }

    synchronized void forget(DataClient client) {
        clients.remove(client);
    }
}
