package io.belfry.impl.cluster;

import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.impl.keys.Keyring;
import io.belfry.impl.keys.Protection;
import io.belfry.impl.sealing.SealedSession;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.RateLimitedLog;
import io.belfry.runtime.internal.SerialTask;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one session open on the provider in use, for the present settings. Opening happens in the background and is
 * tried again until it works; meanwhile this is a one-node broker. Safe for any thread.
 */
public final class ProviderAttachment {
    private static final Logger LOG = LoggerFactory.getLogger(ProviderAttachment.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Open(DistributedPubSubProxy provider, ProviderPlan plan, ProxySession session, Gate gate) {}

    private final LinkTable links;
    private final Facilities facilities;
    private final Platform platform;
    private final Keyring keyring;
    private final Supplier<Settings> settings;
    private final Runnable flush;
    private final SerialTask reconciling;

    /** Held while a session opens or closes, so that a provider has no open session left once it is removed. */
    private final ReentrantLock changing = new ReentrantLock();

    private volatile @Nullable DistributedPubSubProxy wanted;
    private volatile @Nullable Open open;
    private volatile List<String> problems = List.of();
    private volatile boolean retryDue;

    /** Makes one that runs {@code flush} before it closes a session. */
    public ProviderAttachment(
            LinkTable links, Facilities facilities, Keyring keyring, Supplier<Settings> settings, Runnable flush) {
        this.links = links;
        this.facilities = facilities;
        this.platform = facilities.platform();
        this.keyring = keyring;
        this.settings = settings;
        this.flush = flush;
        this.reconciling = new SerialTask(platform.listeners(), this::reconcile);
    }

    /** Changes to a provider, or to none. Once this returns, the one before it is no longer used. */
    public void use(@Nullable DistributedPubSubProxy provider) {
        wanted = provider;
        changing.lock();
        try {
            Open current = open;
            if (current != null && !current.provider().equals(provider)) {
                close(current);
            }
        } finally {
            changing.unlock();
        }
        reconciling.signal();
    }

    public void settingsChanged() {
        reconciling.signal();
    }

    public Optional<String> providerName() {
        return Optional.ofNullable(open).map(current -> current.provider().name());
    }

    /** Returns nothing if the list of members leaves this one out. */
    public Optional<ClusterPlan> planOf(Settings now) {
        return ProviderPlan.of(now, keyring.protection()).map(ClusterPlan.class::cast);
    }

    public boolean hasProvider() {
        return wanted != null;
    }

    public List<String> problems() {
        return Stream.concat(keyring.problems().stream(), problems.stream()).toList();
    }

    private void reconcile() {
        // A simulation runs tasks inside a flush, on the same thread; whoever is flushing signals afterwards.
        if (changing.isHeldByCurrentThread()) {
            return;
        }
        changing.lock();
        try {
            reconcile(wanted, settings.get());
        } finally {
            changing.unlock();
        }
    }

    private void reconcile(@Nullable DistributedPubSubProxy provider, Settings now) {
        ProviderPlan plan = ProviderPlan.of(now, keyring.protection()).orElse(null);
        Open current = open;
        if (current != null && plan != null && current.provider().equals(provider) && plan.continues(current.plan())) {
            if (!plan.equals(current.plan())) {
                open = new Open(current.provider(), plan, current.session(), current.gate());
                current.session().update(plan);
            }
            return;
        }
        if (current != null) {
            close(current);
        }
        if (plan == null && !now.members().isEmpty()) {
            report(List.of("The setting members does not list this member, " + now.memberName()
                    + ". Add it there, or correct member.name. Until then this is a one-node broker."));
        } else if (plan == null || provider == null || plan.protection() instanceof Protection.Broken) {
            report(List.of());
        } else {
            open(provider, plan);
        }
    }

    private void open(DistributedPubSubProxy provider, ProviderPlan plan) {
        Gate gate = new Gate();
        try {
            ProxySession session = plan.protection() instanceof Protection.Keyed keyed && !provider.securesFrames()
                    ? SealedSession.open(provider, plan, keyed.keys().secrets(), facilities, gate)
                    : provider.open(plan, gate);
            open = new Open(provider, plan, session, gate);
            links.useSession(session);
            gate.opened();
            LOG.info("Member {} is on {} at {}.", plan.self().name(), provider.name(), plan.self());
        } catch (IOException | RuntimeException | LinkageError e) {
            gate.shut();
            links.useSession(null);
            String cause = e instanceof IOException ? e.getMessage() : e.toString();
            report(List.of(
                    "The provider " + provider.name() + " cannot start, so this is a one-node broker: " + cause));
            LOG.debug("The provider could not start.", e);
            retryLater();
        }
    }

    private void retryLater() {
        if (!retryDue) {
            retryDue = true;
            platform.schedule(
                    () -> {
                        retryDue = false;
                        reconciling.signal();
                    },
                    RETRY_NANOS);
        }
    }

    private void close(Open current) {
        flush.run();
        current.gate().shut();
        open = null;
        links.useSession(null);
        try {
            current.session().close();
        } catch (RuntimeException e) {
            LOG.warn(
                    "The provider {} did not close cleanly.", current.provider().name(), e);
        }
    }

    /** Logs each problem once, for as long as it lasts. */
    private synchronized void report(List<String> now) {
        now.stream()
                .filter(problem -> !problems.contains(problem))
                .forEach(problem -> LOG.error("{}", RateLimitedLog.oneLine(problem)));
        problems = List.copyOf(now);
    }

    /** Lets one session's calls through to the links, until that session closes. */
    private final class Gate implements ProxyListener {
        private volatile boolean shut;
        private boolean reported;

        @Override
        public synchronized void onReachable(Set<String> members) {
            if (!shut) {
                links.onReachable(members);
            }
        }

        @Override
        public void onFrame(String member, byte[] frame) {
            if (!shut) {
                links.onFrame(member, frame);
            }
        }

        @Override
        public synchronized void onProblems(List<String> now) {
            if (!shut) {
                reported = true;
                report(now);
            }
        }

        synchronized void opened() {
            if (!reported) {
                report(List.of());
            }
        }

        synchronized void shut() {
            shut = true;
        }
    }
}
