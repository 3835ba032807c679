package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.link.MemberLink;

/** Another member, as gossip sees it. The registry locks it. */
final class GossipPeer {
    final MemberLink link;
    final SubscriptionBucket bucket;

    /** The version of this member's bucket that it has acknowledged. */
    long knowsOurs;

    /** Whether the local copy of its bucket has, at least once, reached the version that the peer itself announced. */
    boolean synced;

    boolean fetchedThisRound;

    /** Whether its link was usable when the listener was last told. */
    boolean usable;

    /** Whether it has answered a first {@link GossipMessage.Inquiry}. */
    boolean briefed;

    StorageNotice notice = StorageNotice.NONE;

    GossipPeer(MemberLink link, RegistryListener listener) {
        this.link = link;
        this.bucket = new SubscriptionBucket(link.member(), link.incarnation(), link, listener);
    }

    boolean isReachable() {
        return synced && link.isUsable();
    }

    boolean answersInquiries() {
        return !notice.equals(StorageNotice.NONE);
    }

    /** Whether its bucket, as it is known here, has all of the topics' bindings. */
    boolean hasBindings() {
        return isReachable() && notice.status().hasBindings() && notice.version() == bucket.version();
    }
}
