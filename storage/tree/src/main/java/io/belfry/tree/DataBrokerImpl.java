package io.belfry.tree;

import static java.util.Objects.requireNonNull;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataImport;
import io.belfry.api.data.QuotaCheck;
import io.belfry.api.data.ShardAdmin;
import io.belfry.impl.internal.Router;
import io.belfry.model.internal.MemoryAccount;
import io.belfry.shard.internal.Shard;
import io.belfry.tree.internal.Annex;
import io.belfry.tree.internal.Ticker;
import io.belfry.tree.state.Machines;
import io.belfry.tree.state.Result;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.Trees;
import io.belfry.tree.watching.Handover;
import io.belfry.tree.watching.KeptTrees;
import io.belfry.tree.watching.Watchers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One member's data broker. Applications use it through a {@link #client}. Safe for any thread. */
public final class DataBrokerImpl implements ShardAdmin, AutoCloseable {
    private final Router router;
    private final TreeMachine machine;
    private final @Nullable Annex annex;
    private final Shard shard;
    private final Watchers watchers;
    private final Handover handover;
    private final KeptTrees kept;
    private final Ticker following = new Ticker("belfry-data-settings", this::followSettings);
    private final Set<DataClient> clients = new LinkedHashSet<>();
    private final ClusterLevel level;
    private final DiskSpace disk;
    private volatile DataSettings settings;
    private volatile Optional<String> refusedSettings = Optional.empty();
    private boolean closed;

    // For the ticker's thread.
    private CompletableFuture<?> raising = CompletableFuture.completedFuture(0);

    private DataBrokerImpl(Router router, DataSettings initial, @Nullable Annex annex) {
        this.router = router;
        this.annex = annex;
        settings = initial;
        machine = new TreeMachine(() -> KeptTrees.room(router, quota()));
        MemoryAccount outbox = router.memory("commits and entries that wait for the shard");
        shard = new Shard(
                initial.forShard(router.membership()),
                new Machines(machine, annex == null ? null : annex.state()),
                router.callbacks(),
                new Shard.Memory(() -> outbox.narrow(outbox.budget() / 4), outbox::add));
        level = new ClusterLevel(router, shard, machine, this::deadline);
        disk = new DiskSpace(router, shard, () -> settings);
        watchers = new Watchers(router, shard, machine);
        handover = new Handover(router, shard, machine, () -> settings.groupGrace());
        kept = new KeptTrees(router, shard, machine, watchers, this::quota);
    }

    /** Starts without an annex. */
    public static DataBrokerImpl start(Router router, DataSettings settings) {
        return start(router, settings, null);
    }

    /** Starts in the background, among the broker's members. It closes the annex when it closes. */
    public static DataBrokerImpl start(Router router, DataSettings settings, @Nullable Annex annex) {
        DataBrokerImpl broker = new DataBrokerImpl(router, settings, annex);
        if (annex != null) {
            annex.start(new Annex.Host(
                    broker.shard, broker.machine::trees, broker::deadline, broker.level::reach, broker.disk::refusal));
        }
        broker.machine.observe(broker.watchers);
        broker.machine.observe(broker.handover);
        broker.machine.observe(broker.kept);
        broker.shard.start();
        broker.watchers.start();
        broker.handover.start();
        broker.kept.start();
        broker.following.start();
        return broker;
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

    /** Throws an {@link IllegalArgumentException} if this member would leave its data behind. */
    public void apply(DataSettings next) {
        next.forShard(router.membership()).whyDataIsLeftBehind().ifPresent(why -> {
            throw new IllegalArgumentException(why);
        });
        settings = next;
        refusedSettings = Optional.empty();
        following.wake();
    }

    /** Shows the operator why newer settings were not applied. */
    public void showRefusedSettings(String why) {
        refusedSettings = Optional.of(why);
    }

    @Override
    public List<ShardView> shards() {
        List<String> problems = new ArrayList<>(handover.problems());
        refusedSettings.ifPresent(problems::add);
        disk.problem().ifPresent(problems::add);
        problems.addAll(kept.problems());
        ShardView view = shard.view(problems);
        if (annex != null) {
            annex.settle();
        }
        return List.of(view);
    }

    @Override
    public CompletionStage<Void> addVoter(String name, String member) {
        return setVoter(name, member, true);
    }

    @Override
    public CompletionStage<Void> removeVoter(String name, String member) {
        return setVoter(name, member, false);
    }

    @Override
    public QuotaCheck newQuotaCheck() {
        return new Scales(quota());
    }

    @Override
    public CompletionStage<DataImport> newImport() {
        return level.reach().thenApply(reached -> new ImportSession(this));
    }

    /** Ends every registration, and fails the commits that are open. */
    @Override
    public void close() {
        List<DataClient> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(clients);
        }
        open.forEach(DataClient::close);
        if (annex != null) {
            annex.close();
        }
        following.close();
        watchers.close();
        handover.close();
        kept.close();
        shard.close();
        router.reportDisk(false);
    }

    TreeMachine machine() {
        return machine;
    }

    Watchers watchers() {
        return watchers;
    }

    Duration deadline() {
        return settings.commitDeadline();
    }

    long quota() {
        return settings.treesQuota();
    }

    /** With {@code adds}, it is refused while a disk is nearly full, or a member has no memory to spare. */
    CompletableFuture<byte[]> submit(byte[] command, boolean adds, Duration deadline) {
        long end = System.nanoTime() + deadline.toNanos();
        Optional<String> refusal = adds ? disk.refusal().or(kept::refusal) : Optional.empty();
        return refusal.isPresent()
                ? CompletableFuture.failedFuture(
                        new DataException(Reason.UNAVAILABLE, refusal.get() + " Nothing was committed."))
                : shard.submit(command, deadline)
                        .thenCompose(result -> Result.isUnfinished(result)
                                ? awaitAnnex(result, end)
                                : CompletableFuture.completedFuture(result));
    }

    /** The commit stands whatever comes of this, so its caller waits for its records until the deadline at most. */
    private CompletableFuture<byte[]> awaitAnnex(byte[] result, long end) {
        return shard.barrier(Duration.ofNanos(end - System.nanoTime()))
                .handle((passed, failure) -> failure == null
                        && end - System.nanoTime() > 0
                        && requireNonNull(annex).state().isFollowing(Result.revisionOf(result)))
                .thenCompose(goesOn -> goesOn ? awaitAnnex(result, end) : CompletableFuture.completedFuture(result));
    }

    /** Starts over if the replica was loaded anew meanwhile, since it may then be behind the barrier again. */
    CompletableFuture<Trees> latest() {
        long loads = machine.resets();
        return shard.barrier(deadline()).thenCompose(passed -> {
            Trees trees = machine.trees();
            return machine.resets() == loads ? CompletableFuture.completedFuture(trees) : latest();
        });
    }

    Trees local() {
        long loads = machine.resets();
        Optional<String> obstacle = shard.whyUnreadable();
        Trees trees = machine.trees();
        if (obstacle.isPresent()) {
            throw new DataException(Reason.UNAVAILABLE, "Nothing was read. " + obstacle.get());
        }
        return machine.resets() == loads ? trees : local();
    }

    synchronized void forget(DataClient client) {
        clients.remove(client);
    }

    private CompletionStage<Void> setVoter(String name, String member, boolean votes) {
        return name.equals(Shard.NAME)
                ? shard.setVoter(member, votes)
                : CompletableFuture.failedFuture(
                        new DataException(Reason.INVALID, "There is no shard " + name + ", only " + Shard.NAME + "."));
    }

    private boolean followSettings() {
        shard.configure(settings.forShard(router.membership()));
        // A blank member may yet join a cluster, and must not found a shard for this.
        if (!level.isCurrent() && raising.isDone() && shard.isLeader() && shard.isReady() && !shard.isBlank()) {
            raising = level.reach();
        }
        return disk.share();
    }
}
