package io.belfry.impl.sealing;

import io.belfry.api.admin.Counter;
import io.belfry.runtime.internal.Counters;
import io.belfry.spi.ProxySession;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * The seals to and from one node that the provider reaches. A hello goes to it every second, and each welcome that
 * answers one proves anew that it has the cluster's key, and starts a new seal.
 *
 * <p>The provider's thread only calls {@link #receive}, which takes no lock and sends nothing. Whatever sends holds this
 * object's lock, so that numbers leave in their order.
 */
final class PeerSeals {
    static final int TICKS_PER_SECOND = 10;

    /** How long a proof of the key lasts: longer than any provider takes to miss a member. It ends trust in a replaced node. */
    private static final int PROOF_TICKS = 15 * TICKS_PER_SECOND;

    private static final UUID NO_CHALLENGE = new UUID(0, 0);
    private static final byte[] EMPTY = {};

    private final Direction out;
    private final Direction in;
    private final Counters counters;
    private final Runnable onGreeting;
    private final AtomicReference<@Nullable SealHeader> welcomeDue = new AtomicReference<>();
    private final AtomicReference<@Nullable SealHeader> welcomed = new AtomicReference<>();

    private volatile UUID salt = UUID.randomUUID();
    private volatile @Nullable Seal sending;
    private volatile @Nullable Counter refusal;

    // Guarded by this.
    private long ticksSinceProof;
    private long ticksSinceHello = TICKS_PER_SECOND;

    // Confined to the provider's calls, which do not overlap.
    private UUID challenge = UUID.randomUUID();
    private @Nullable Seal receiving;

    /** Makes one that runs {@code onGreeting} when {@link #tend} has something to do. */
    PeerSeals(Direction out, Counters counters, Runnable onGreeting) {
        this.out = out;
        this.in = new Direction(out.cluster(), out.to(), out.from(), out.secrets());
        this.counters = counters;
        this.onGreeting = onGreeting;
    }

    boolean isProved() {
        return sending != null;
    }

    /** Why it is not proved, if what it sends says so. */
    @Nullable
    Counter refusal() {
        return isProved() ? null : refusal;
    }

    synchronized void send(ProxySession session, byte[] frame) {
        Seal seal = sending;
        if (seal != null) {
            session.send(out.to(), seal.encrypt(frame));
        }
    }

    /** Sends a welcome, starts a new seal and sends a hello, each if it is due. */
    synchronized void tend(ProxySession session, boolean tick) {
        SealHeader answer = welcomeDue.getAndSet(null);
        if (answer != null) {
            session.send(out.to(), out.sign(answer));
        }
        SealHeader welcome = welcomed.getAndSet(null);
        if (welcome != null && welcome.salt().equals(salt)) {
            take(welcome);
            // Uses the challenge up, ahead of the next hello.
            send(session, EMPTY);
        }
        if (tick) {
            ticksSinceHello++;
            if (++ticksSinceProof > PROOF_TICKS) {
                sending = null;
            }
        }
        if (ticksSinceHello >= (isProved() || refusal != null ? TICKS_PER_SECOND : 1)) {
            ticksSinceHello = 0;
            session.send(out.to(), out.sign(new SealHeader(SealHeader.HELLO, salt, NO_CHALLENGE)));
        }
    }

    /** Returns the broker's frame, if the message holds one that may be believed. */
    byte @Nullable [] receive(byte[] message) {
        SealHeader heading = SealHeader.of(message);
        if (heading == null) {
            refuse(Counter.FRAMES_UNSEALED);
        } else if (heading.version() != SealHeader.VERSION) {
            refuse(Counter.FRAMES_UNKNOWN_VERSION);
        } else if (heading.kind() == SealHeader.FRAME) {
            byte[] frame = open(heading, message);
            return frame == null || frame.length == 0 ? null : frame;
        } else if (!in.isSigned(heading, message)) {
            refuse(Counter.FRAMES_FORGED);
        } else if (heading.kind() == SealHeader.HELLO) {
            welcomeDue.set(new SealHeader(SealHeader.WELCOME, heading.salt(), challenge));
            onGreeting.run();
        } else if (heading.kind() == SealHeader.WELCOME && heading.salt().equals(salt)) {
            welcomed.set(heading);
            onGreeting.run();
        } else {
            // A slow link has two hellos with one salt under way, so this need not be an attack.
            counters.increment(Counter.FRAMES_REPEATED);
        }
        return null;
    }

    private void take(SealHeader welcome) {
        Seal seal = sending;
        // The same challenge means that nothing under the present seal had arrived. Its first frame will use it up.
        if (seal == null || !seal.heading().challenge().equals(welcome.challenge())) {
            sending = out.seal(out.secrets().get(0), salt, welcome.challenge());
        }
        salt = UUID.randomUUID();
        ticksSinceProof = 0;
        refusal = null;
    }

    private byte @Nullable [] open(SealHeader heading, byte[] message) {
        Seal present = receiving;
        if (present != null && present.heading().equals(heading)) {
            byte[] frame = present.decrypt(message);
            if (frame != null && present.advanceTo(message)) {
                return frame;
            }
            counters.increment(frame == null ? Counter.FRAMES_FORGED : Counter.FRAMES_REPLAYED);
            return null;
        }
        for (SecretKey secret : in.secrets()) {
            Seal seal = in.seal(secret, heading.salt(), heading.challenge());
            byte[] frame = seal.decrypt(message);
            if (frame != null && heading.challenge().equals(challenge) && seal.advanceTo(message)) {
                challenge = UUID.randomUUID();
                receiving = seal;
                return frame;
            }
            if (frame != null) {
                counters.increment(Counter.FRAMES_REPLAYED);
                return null;
            }
        }
        refuse(Counter.FRAMES_FORGED);
        return null;
    }

    private void refuse(Counter reason) {
        counters.increment(reason);
        refusal = reason;
    }
}
