package io.belfry.shard.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.protocol.RaftGroupId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this member's replica running: it starts the engine, finds the shard, stops at any trouble and tries again.
 * {@link #step} and {@link #close} are for one thread; the rest is safe for any.
 */
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long SEARCH_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Machine machine;
    private final Progress progress;
    private final Enrolment enrolment = new Enrolment();

    private volatile ShardSettings wanted;
    private volatile @Nullable Engine engine;
    private volatile @Nullable String trouble;
    private volatile String awaited = "";
    private volatile boolean blank;
    private volatile boolean foundingWanted;
    private volatile boolean founded;

    private Peers peers;
    private long nextRound = System.nanoTime();
    private Optional<String> announced = Optional.empty();

    private long marked = -1;

    Keeper(ShardSettings settings, Machine machine, Progress progress) {
        this.wanted = settings;
        this.machine = machine;
        this.progress = progress;
        this.peers = new Peers(settings);
    }

    void configure(ShardSettings settings) {
        wanted = settings;
    }

    ShardSettings settings() {
        return wanted;
    }

    @Nullable
    Engine engine() {
        return engine;
    }

    /**
     * Whether this member is alone and has never had a commit. It founds its shard only at the first, since until then it
     * may still be listed in a cluster, and can join that.
     */
    boolean isBlank() {
        return blank;
    }

    /** Whether the engine began from a blank member, whose empty state is thus the true one before any entry. */
    boolean hasFounded() {
        return founded;
    }

    void wantFounding() {
        foundingWanted = true;
    }

    /** Why the replica is stopped, if it is. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** What a member without data waits for. */
    Optional<String> awaited() {
        return Optional.of(awaited).filter(text -> !text.isEmpty());
    }

    void step() {
        try {
            takeSettings();
            Engine running = engine;
            if (running != null) {
                supervise(running);
            }
            if (System.nanoTime() - nextRound >= 0 || (blank && foundingWanted)) {
                round();
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            halt(e);
        }
    }

    void close() {
        blank = false;
        stopEngine();
        closePeers();
    }

    private void takeSettings() {
        ShardSettings next = wanted;
        if (next.equals(peers.settings())) {
            return;
        }
        Engine running = engine;
        if (running != null && next.continues(peers.settings())) {
            peers.update(next);
            running.learnAddresses();
        } else {
            close();
            peers = new Peers(next);
        }

        nextRound = System.nanoTime();
    }

    private void supervise(Engine running) throws Trouble {
        Trouble failure = running.replica().trouble();
        if (failure != null) {
            throw failure;
        }
        if (running.needsRestart(progress.isCaughtUp())) {
            LOG.info("The replica of shard {} restarts, to change its vote or to stand for election.", Shard.NAME);
            stopEngine();
            nextRound = System.nanoTime() + SEARCH_NANOS;
        } else if (!running.leader().equals(announced)) {
            announced = running.leader();
            LOG.info("The leader of shard {} is {}.", Shard.NAME, announced.orElse("unknown"));
        }
    }

    private void round() throws IOException {
        Engine running = engine;
        long pause = ROUND_NANOS;
        if (running == null) {
            open();
            pause = 0;
        } else if (running.group().isEmpty()) {
            search(running);
            pause = SEARCH_NANOS;
        } else {
            if (running.leader().isEmpty()
                    || !peers.settings().others().stream().allMatch(running.roll()::contains)) {
                checkBelonging(running.group().get(), running.roll().size());
            }
            running.abstention().review(running, progress.isCaughtUp());
            markProgress();
            if (running.isLeader()) {
                handOverIfDamaged(running);
                enrolment.round(running);
            }
            pause = running.abstention().isActive() ? SEARCH_NANOS : pause;
        }
        nextRound = System.nanoTime() + (blank ? ROUND_NANOS : pause);
    }

    private void open() throws IOException {
        ShardSettings settings = peers.settings();
        Folder folder = new Folder(settings.folder());
        Identity identity = folder.identity().orElse(null);
        Optional<String> leftBehind = settings.whyDataIsLeftBehind();
        if (leftBehind.isPresent()) {
            throw new Trouble(leftBehind.get());
        }

        if (identity != null) {
            checkOwner(identity, settings);
            folder.checkNotForeign(settings.others());
            checkBelonging(identity.groupId(), 0);
            folder.inspect(identity, settings.isAlone());
            settleIn(settings, true);
        }
        if (!blank) {
            machine.reset();
            progress.reset();
        }
        if (identity == null && settings.isAlone() && !foundingWanted) {
            blank = true;
        } else {
            engine = Engine.start(
                    peers, identity, new Replica(folder, machine, settings.snapshotBytes(), progress::applied));
            founded = identity == null && settings.isAlone();
            blank = false;
        }
        if (trouble != null) {
            trouble = null;
            LOG.info("The replica of shard {} runs again.", Shard.NAME);
        }
    }

    private void search(Engine running) throws IOException {
        Search.Finding finding = new Search(peers).next();
        Identity identity = finding.identity();
        awaited = finding.awaited();
        if (identity != null) {
            new Folder(peers.settings().folder()).claim(identity, !finding.isNew());
            settleIn(peers.settings(), false);
            foundingWanted = false;
            running.hold(identity);
            LOG.info("This member holds shard {} of the cluster with the id {}.", Shard.NAME, identity.cluster());
        }
    }

    /** With {@code found}, the folder already held a replica, which may be an older copy of the one in the former folder. */
    private static void settleIn(ShardSettings settings, boolean found) throws IOException {
        FormerFolder former = new FormerFolder(settings.usualFolder());
        Optional<FormerFolder.SetAside> setAside = former.setAsideBy(settings.folder());
        if (setAside.isPresent()) {
            LOG.warn(
                    "This member's replica is now in {}. The one in {} is no longer used.",
                    settings.folder(),
                    setAside.get().folder());
            if (found) {
                new Folder(settings.folder()).markAbstaining();
            }
        }
        former.note(settings.folder());
    }

    /** A follower should get its parts from a sound replica. If there is none, damaged ones are better than none. */
    private static void handOverIfDamaged(Engine leader) {
        if (leader.replica().check().isHoldingBack()) {
            try {
                Optional<String> heir = leader.heir();
                if (heir.isPresent()) {
                    leader.stepDown(heir.get());
                }
                leader.replica().check().release();
            } catch (IOException e) {
                LOG.debug("No other voter has taken over yet.", e);
            }
        }
    }

    private void checkBelonging(RaftGroupId own, int ownMembers) throws IOException {
        ShardSettings settings = peers.settings();
        Optional<String> how = new Search(peers).foreignness(own, ownMembers);
        if (how.isPresent()) {
            new Folder(settings.folder()).markForeign(settings.others(), how.get());
            throw Trouble.foreign(settings.folder(), how.get());
        }
    }

    /**
     * Only once it has caught up, since it applies old entries again as it is loaded. A lone member leaves out the last
     * entries that hold no command, whose loss is no reason to stop.
     */
    private void markProgress() {
        Engine running = engine;
        long applied = running != null && peers.settings().isAlone()
                ? running.replica().lastCommands()
                : progress.applied();
        try {
            if (progress.isCaughtUp() && applied >= 0 && applied != marked) {
                new Folder(peers.settings().folder()).markReached(applied);
                marked = applied;
            }
        } catch (IOException e) {
            LOG.debug("How far the log goes was not noted.", e);
        }
    }

    private static void checkOwner(Identity identity, ShardSettings settings) throws Trouble {
        if (!identity.clusterName().equals(settings.clusterName())) {
            throw Trouble.foreign(settings.folder(), "it was written under the cluster.name " + identity.clusterName());
        }
        if (!identity.member().equals(settings.memberName())) {
            throw new Trouble(settings.folder() + " holds the data of the member " + identity.member()
                    + ". Set member.name back to that, or move the folder away.");
        }
    }

    private void halt(Throwable cause) {
        String message =
                requireNonNull(Trouble.of(peers.settings().folder(), cause).getMessage());
        if (!message.equals(trouble)) {
            trouble = message;
            LOG.error("The replica of shard {} is stopped. {}", Shard.NAME, message);
            LOG.debug("What stopped it.", cause);
        }
        blank = false;
        foundingWanted = false;
        stopEngine();
        nextRound = System.nanoTime() + RETRY_NANOS;
    }

    private void stopEngine() {
        markProgress();
        // The next engine may have another folder, which lacks the note.
        marked = -1;
        Engine running = engine;
        engine = null;
        founded = false;
        awaited = "";
        try (running) {
            progress.reset();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Ratis did not stop cleanly.", e);
        }
    }

    private void closePeers() {
        try {
            peers.close();
        } catch (IOException | RuntimeException e) {
            LOG.warn("The connections to other replicas did not close cleanly.", e);
        }
    }
}
