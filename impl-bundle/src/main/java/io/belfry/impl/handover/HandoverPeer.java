package io.belfry.impl.handover;

import io.belfry.dispatcher.internal.link.MemberLink;
import java.util.List;

/** Another member in one group's handover: how far it has come, and whether it is still waited for. */
final class HandoverPeer {
    final MemberLink link;
    final PeerQuestions questions = new PeerQuestions();

    private HandoverMessage.Progress progress = HandoverMessage.Progress.NONE;
    private List<Long> blocked = List.of();
    private long asked;

    /** When it last showed that it works on an unsettled change, or when there last was none. */
    private long heardAt;

    /** The change that it must have seen to be waited for again, or 0 while it is. */
    private long passedOverAt;

    /** The last of its changes for which this member's instances have been told that they were passed over. */
    long returnHandled;

    HandoverPeer(MemberLink link, long now) {
        this.link = link;
        this.heardAt = now;
    }

    void onAnswer(HandoverMessage.Answer answer, long settled, long now) {
        progress = progress.max(answer.progress());
        blocked = answer.blocked();
        if (answer.progress().seen() > settled) {
            heardAt = now;
        }
        if (passedOverAt > 0 && progress.seen() >= passedOverAt) {
            passedOverAt = 0;
            heardAt = now;
        }
    }

    /** A handover begins. */
    void expect(long now) {
        heardAt = now;
    }

    /** Passes it over if it has been silent, or has reached other instances, for the limit. Returns whether it did so now. */
    boolean passOverIfOverdue(long latest, long now, long limit) {
        boolean overdue = passedOverAt == 0 && progress.gained() < latest && now - heardAt >= limit;
        if (overdue) {
            passedOverAt = latest;
        }
        return overdue;
    }

    boolean isPassedOver() {
        return passedOverAt > 0;
    }

    boolean hasBlocked(long number) {
        return blocked.contains(number);
    }

    HandoverMessage.Progress progress() {
        return isPassedOver() ? HandoverMessage.Progress.all(Long.MAX_VALUE) : progress;
    }

    /** Whether to ask it about a change now, which then counts as done. */
    boolean takeTurnToAsk(long latest, boolean again) {
        boolean due = (progress.gained() < latest || isPassedOver()) && (again || asked < latest);
        asked = due ? latest : asked;
        return due;
    }
}
