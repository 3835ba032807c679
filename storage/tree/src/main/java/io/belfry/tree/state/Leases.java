package io.belfry.tree.state;

import static java.util.Objects.requireNonNull;

import io.belfry.model.internal.StoredForm;
import java.util.Map;
import java.util.UUID;
import org.pcollections.TreePMap;

/**
 * The leases of exclusive groups. No clock is part of them: a member that has seen one unchanged for longer than its
 * term proposes its end. Immutable.
 *
 * @param lastToken the highest fencing token that was given out
 */
public record Leases(long lastToken, TreePMap<Long, Lease> byToken) {
    static final Leases NONE = new Leases(0, TreePMap.empty());

    static final int MAX_LEASES = 1024;

    static final StoredForm<UUID> ID = new StoredForm<>(in -> new UUID(in.readLong(), in.readLong()), (out, id) -> {
        out.writeLong(id.getMostSignificantBits());
        out.writeLong(id.getLeastSignificantBits());
    });

    private static final StoredForm<Map<Long, Lease>> ALL =
            StoredForm.LONG.mappedTo(StoredForm.fields(Lease.class, ID, ID, StoredForm.LONG, StoredForm.LONG));

    static final StoredForm<Leases> FORM =
            new StoredForm<>(in -> new Leases(in.readLong(), TreePMap.from(ALL.read(in))), (out, leases) -> {
                out.writeLong(leases.lastToken);
                ALL.write(out, leases.byToken);
            });

    /** One group's lease. */
    public record Lease(UUID name, UUID holder, long termMillis, long renewals) {}

    /** The token of a group's lease, or 0 if nobody holds it. */
    public long tokenOf(UUID name) {
        return byToken.entrySet().stream()
                .filter(each -> each.getValue().name().equals(name))
                .mapToLong(Map.Entry::getKey)
                .findAny()
                .orElse(0);
    }

    /** The token under which a holder has the lease, or 0. */
    long tokenFor(TreeCommand.AcquireLease request) {
        long token = tokenOf(request.name());
        return token != 0 && requireNonNull(byToken.get(token)).holder().equals(request.holder()) ? token : 0;
    }

    Leases acquired(TreeCommand.AcquireLease request) {
        return tokenOf(request.name()) != 0 || byToken.size() >= MAX_LEASES
                ? this
                : new Leases(
                        lastToken + 1,
                        byToken.plus(
                                lastToken + 1, new Lease(request.name(), request.holder(), request.termMillis(), 0)));
    }

    Leases renewed(long token) {
        Lease lease = byToken.get(token);
        return lease == null
                ? this
                : new Leases(
                        lastToken,
                        byToken.plus(token, new Lease(lease.name, lease.holder, lease.termMillis, lease.renewals + 1)));
    }

    Leases ended(TreeCommand.EndLease end) {
        Lease lease = byToken.get(end.token());
        return lease == null || lease.renewals > end.renewals()
                ? this
                : new Leases(lastToken, byToken.minus(end.token()));
    }
}
