package io.belfry.impl.gossip;

import io.belfry.impl.internal.BindingRouter;
import java.util.Collection;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the member whose topic bindings get this member's events while it lacks its own. The registry locks it. */
final class BindingDeputy {
    private BindingRouter.Bindings bindings = BindingRouter.Bindings.NONE;
    private boolean topicsInstalled;
    private @Nullable GossipPeer deputy;
    private boolean usesOwn;
    private long epoch;

    /** How many bindings have been declared here and have yet to come. No deputy has those. */
    private int awaited;

    void expectBindings(boolean installed) {
        topicsInstalled = installed;
    }

    boolean expectsBindings() {
        return topicsInstalled;
    }

    void await(int more) {
        awaited += more;
    }

    /** Whether this member has no storage, or its replica has been ready. */
    boolean isStorageUp() {
        return usesOwn || (!topicsInstalled && bindings == BindingRouter.Bindings.NONE);
    }

    /** Takes the state of this member's own bindings, and returns whether it has changed. */
    boolean report(BindingRouter.Bindings now) {
        boolean changed = now != bindings;
        bindings = now;
        return changed;
    }

    boolean hasCurrentBindings() {
        return bindings == BindingRouter.Bindings.CURRENT;
    }

    /** Keeps to the same deputy for as long as that has the bindings. */
    void review(Collection<GossipPeer> peers) {
        boolean own = bindings == BindingRouter.Bindings.STALE || hasCurrentBindings();
        GossipPeer next = own
                ? null
                : Stream.concat(Stream.ofNullable(deputy).filter(peers::contains), peers.stream())
                        .filter(GossipPeer::hasBindings)
                        .findFirst()
                        .orElse(null);
        if (own != usesOwn || !Objects.equals(next, deputy)) {
            usesOwn = own;
            deputy = next;
            epoch++;
        }
    }

    /** Its name, or empty if there is none. */
    String name() {
        return deputy == null ? "" : deputy.link.member();
    }

    /** See {@link Coverage#bindingsEpoch}. */
    long epoch() {
        return usesOwn || deputy != null ? epoch : 0;
    }

    /** Whether there may be bindings that neither this member nor a deputy has. */
    boolean isUnbound() {
        return awaited > 0 || (epoch() == 0 && (topicsInstalled || bindings == BindingRouter.Bindings.MISSING));
    }
}
