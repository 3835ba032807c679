package io.belfry.impl.handover;

import io.belfry.impl.gossip.ClusterVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The changes that one other member has asked about, each matched with a change of this member's that includes it. */
final class PeerQuestions {
    private static final int MAX_OPEN = 16;

    private static final class Open {
        final HandoverMessage.Question question;

        /** This member's change, or -1 until it has seen the asker's. */
        long own = -1;

        Open(HandoverMessage.Question question) {
            this.question = question;
        }
    }

    /** Oldest first. An answer about one change also holds for those before it. */
    private final List<Open> open = new ArrayList<>();

    private HandoverMessage.Progress told = HandoverMessage.Progress.NONE;
    private boolean asked;

    void add(HandoverMessage.Question question) {
        asked = true;
        open.removeIf(each -> each.own < 0 && each.question.change() == question.change());
        if (question.change() > told.gained()
                && open.stream().noneMatch(each -> each.question.change() == question.change())) {
            if (open.size() == MAX_OPEN) {
                open.remove(MAX_OPEN - 1);
            }
            open.add(new Open(question));
        }
    }

    /** Matches the questions that this member has caught up with to its latest change. */
    void match(ClusterVersions known, Set<String> hosts, long latest) {
        open.stream()
                .filter(each -> each.own < 0 && each.question.isSeenBy(known, hosts))
                .forEach(each -> each.own = latest);
    }

    /** What to answer, given this member's own progress, if a question has come or there is news. */
    Optional<HandoverMessage.Progress> answer(HandoverMessage.Progress own) {
        HandoverMessage.Progress before = told;
        for (Open each : open) {
            long change = each.own < 0 ? 0 : each.question.change();
            told = told.max(new HandoverMessage.Progress(
                    change,
                    own.flushed() >= each.own ? change : 0,
                    own.released() >= each.own ? change : 0,
                    own.gained() >= each.own ? change : 0));
        }
        open.removeIf(each -> each.question.change() <= told.gained());
        boolean due = asked || !told.equals(before);
        asked = false;
        return due ? Optional.of(told) : Optional.empty();
    }
}
